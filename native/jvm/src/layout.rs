//! The fields of a class. Unlike reflection, finding them loads no class.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use crate::{Class, Declared, Env, Field, FieldValue, GlobalClass};

/// Knows the names of classes and their fields.
///
/// # Safety
/// The fields that it gives for a class are that class's.
pub unsafe trait Declarations: Copy {
    fn class_name(self, env: Env<'_>, class: Class<'_>) -> Option<String>;

    /// Those that the class itself declares.
    fn fields(self, env: Env<'_>, class: Class<'_>, name: &str) -> Vec<Declared>;

    fn static_fields(self, env: Env<'_>, class: Class<'_>) -> Vec<Field> {
        only(true, declared(self, env, class))
    }

    /// With those of its superclasses first.
    fn instance_fields<'a>(self, env: Env<'a>, class: Class<'a>) -> Vec<Field> {
        only(false, inherited(self, env, class))
    }

    /// Finds a static field among those that an initialised class declares, and reads it.
    fn read_static<'a>(self, env: Env<'a>, class: Class<'a>, name: &str) -> Option<(Field, FieldValue<'a>)> {
        let field = declared(self, env, class).into_iter().find(|field| field.name == name && field.is_static())?;
        // SAFETY: the field is a static one of this class.
        let value = unsafe { field.read_static(env, class) };
        Some((field, value))
    }
}

fn declared(source: impl Declarations, env: Env<'_>, class: Class<'_>) -> Vec<Field> {
    let name = source.class_name(env, class).unwrap_or_default();
    source.fields(env, class, &name).into_iter().map(|declared| Field::new(&name, declared)).collect()
}

fn inherited<'a>(source: impl Declarations, env: Env<'a>, class: Class<'a>) -> Vec<Field> {
    let hierarchy: Vec<_> = std::iter::successors(Some(class), |&class| env.superclass(class)).collect();
    hierarchy.into_iter().rev().flat_map(|class| declared(source, env, class)).collect()
}

fn only(is_static: bool, mut fields: Vec<Field>) -> Vec<Field> {
    let mut counts = HashMap::<_, u32>::new();
    fields.iter().for_each(|field| *counts.entry((field.class.clone(), field.name.clone())).or_default() += 1);
    fields.retain(|field| field.is_static() == is_static);
    fields.iter_mut().for_each(|field| field.has_namesake = counts[&(field.class.clone(), field.name.clone())] > 1);
    fields
}

/// A class's instance fields, those of its superclasses first.
#[derive(Default)]
pub struct Layout {
    fields: Vec<Field>,
    /// For each field: the permanent layout of an object that was found there before.
    usual_targets: Vec<OnceLock<&'static Layout>>,
    /// The static fields that hide a superclass's field, each as its class, a dot and its name.
    pub hiding_statics: Vec<String>,
    /// Only for a class in `java.*`.
    pub(crate) class: Option<GlobalClass>,
}

impl Layout {
    pub fn of<'a>(env: Env<'a>, source: impl Declarations, class: Class<'a>) -> Self {
        let all = inherited(source, env, class);
        let mut names = HashSet::new();
        let hiding = all.iter().filter(|field| !names.insert(&field.name) && field.is_static());
        let hiding_statics = hiding.map(|field| format!("{}.{}", field.class, field.name)).collect();
        let fields = only(false, all);
        let usual_targets = fields.iter().map(|_| OnceLock::new()).collect();
        let is_permanent =
            source.class_name(env, class).is_some_and(|name| name.starts_with("java.") && !name.contains("$$"));
        Layout { fields, usual_targets, hiding_statics, class: is_permanent.then(|| env.keep_forever(class)).flatten() }
    }

    #[inline(always)]
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Where a subclass hides a field, it is the superclass's.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// A place to note the layout of what a field held, which saves looking up the next one's.
    pub fn usual_target(&self, name: &str) -> Option<&OnceLock<&'static Layout>> {
        self.usual_targets.get(self.index_of(name)?)
    }

    /// Whether its class is never unloaded.
    pub fn is_permanent(&self) -> bool {
        self.class.is_some()
    }
}
