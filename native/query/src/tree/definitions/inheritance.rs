//! By which classes a field can be named: the one that declares it, and those that inherit it and do not hide it.

use std::borrow::Cow;

use calltape_format::definition::{Definitions, Site, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::simple_name;

pub(crate) struct Inheritance<'a> {
    /// Each a class and a field that it declares.
    declared: FxHashSet<(&'a str, &'a str)>,
    /// For each class: those between it and each class that is known to extend it, that one first.
    descents: FxHashMap<&'a str, FxHashSet<Vec<&'a str>>>,
}

/// The class itself, and then what it extends.
fn lineage(class: &Type) -> impl Iterator<Item = &str> {
    std::iter::once(&class.name).chain(&class.superclasses).map(String::as_str)
}

impl<'a> Inheritance<'a> {
    pub fn of(definitions: &'a Definitions) -> Self {
        let (sites, types) = (definitions.sites.values(), definitions.types.values());
        let written = sites.clone().map(|site| (&site.field_class, &site.field_name));
        let read = types.clone().flat_map(|it| it.field_classes.iter().zip(&it.field_names));
        let hiding = types.clone().flat_map(|it| &it.hiding_statics).filter_map(|field| field.rsplit_once('.'));
        let declared = written.chain(read).map(|(class, name)| (class.as_str(), name.as_str())).chain(hiding).collect();
        let of_sites = sites.map(|site| site.heirs.iter().chain([&site.field_class]).map(String::as_str).collect());
        let mut descents = FxHashMap::<_, FxHashSet<_>>::default();
        for lineage in types.map(|it| lineage(it).collect::<Vec<_>>()).chain(of_sites) {
            for index in 1..lineage.len() {
                descents.entry(lineage[index]).or_default().insert(lineage[..index].to_vec());
            }
        }
        Inheritance { declared, descents }
    }

    /// For a write to an object of this type.
    pub fn classes_of_field(&self, site: &'a Site, owner: &'a Type) -> Vec<&'a str> {
        // An older tape has no superclasses, but the object's class has the field in any case.
        let below: Vec<_> = lineage(owner).take_while(|class| *class != site.field_class).collect();
        self.heirs(&below, &site.field_name).chain([site.field_class.as_str()]).collect()
    }

    /// Whether code that names the field by this class gets another of the owner's fields, since one hides the other.
    pub fn is_another_field(&self, site: &'a Site, owner: &'a Type, class: &str) -> bool {
        [class, &site.field_class].iter().all(|class| lineage(owner).any(|it| it == *class))
            && !self.classes_of_field(site, owner).contains(&class)
    }

    /// Where there is no object: the class that declares the field, and all heirs that the tape knows of.
    pub fn classes_with<'b>(&'b self, class: &'b str, field: &'b str) -> Vec<&'b str> {
        let descents = self.descents.get(class).into_iter().flatten();
        descents.flat_map(|below| self.heirs(below, field)).chain([class]).collect()
    }

    fn heirs<'b>(&self, below: &[&'b str], field: &str) -> impl Iterator<Item = &'b str> {
        below.iter().rev().copied().take_while(move |class| !self.declared.contains(&(*class, field)))
    }
}

/// The names of a type's fields, each different: one that a later field hides has its class before it, or `super`.
pub(crate) fn distinct_field_names(class: &Type) -> Vec<Cow<'_, str>> {
    let mut names: Vec<_> = class.field_names.iter().map(Cow::from).collect();
    for index in (0..names.len()).rev() {
        let mut declarer = class.field_classes.get(index);
        while names[index + 1..].contains(&names[index]) {
            let qualifier = declarer.take().map_or("super".to_owned(), |class| simple_name(class));
            names[index] = format!("{qualifier}.{}", names[index]).into();
        }
    }
    names
}
