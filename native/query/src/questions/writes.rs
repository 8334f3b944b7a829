//! The writes to a field, across recordings and in the order of time.

use std::io;

use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{SiteId, TypeId};
use calltape_options::MemberPattern;
use rustc_hash::{FxHashMap, FxHashSet};

use super::before::add_values_before;
use super::episodes::{Episode, Episodes, Role};
use crate::gaps::{Needs, survey};
use crate::tree::definitions::Inheritance;
use crate::tree::events::At;
use crate::tree::scan::{Thrown, Track, Visitor};
use crate::tree::selection::{Scope, lineage};
use crate::{Answer, Filter, Gaps, Reader};

struct FieldWatcher<'a, F> {
    reader: &'a Reader,
    found: F,
    field: &'a MemberPattern,
    inheritance: &'a Inheritance<'a>,
    /// Whether the pattern names what a site writes to objects of a type.
    verdicts: FxHashMap<(SiteId, Option<TypeId>), bool>,
}

impl<F: FnMut(&mut Track, At<'_>)> Visitor for FieldWatcher<'_, F> {
    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if at.event.code.kind() != Kind::Write {
            return;
        }
        let (definitions, id) = (self.reader.definitions(), SiteId(at.event.subject));
        let owner = at.values().next();
        let type_id = owner.as_ref().and_then(Value::reference).map(|it| it.type_id);
        let is_named = self.verdicts.entry((id, type_id)).or_insert_with(|| {
            let Some(site) = definitions.sites.get(&id) else { return false };
            let classes = match type_id.and_then(|id| definitions.types.get(&id)) {
                // A row names a field by its object, also one that a subclass hides.
                Some(class) if self.field.items().iter().all(|it| it.receiver.is_some()) => lineage(class).collect(),
                Some(class) => self.inheritance.classes_of_field(site, class),
                None if owner == Some(Value::Scalar(Scalar::Null)) => {
                    self.inheritance.classes_with(&site.field_class, &site.field_name)
                }
                None => vec![site.field_class.as_str()],
            };
            self.field.matches_any_of(&classes, &site.field_name)
        });
        let identity = owner.as_ref().and_then(Value::reference).map(|it| it.identity);
        if *is_named && self.field.allows_object(identity) {
            (self.found)(track, at);
        }
    }
}

/// A class that inherits a field stands for the writes to its own objects.
pub fn writes(reader: &Reader, filter: &Filter, field: &MemberPattern, limit: usize) -> io::Result<Answer<Episode>> {
    let scope = Scope::new(reader, filter)?;
    let mut episodes = Episodes::new(reader, &scope, limit);
    let gaps = watch_writes(reader, &scope, field, |track, at| episodes.add_mark(Role::Written, track, at))?;
    let mut answer = episodes.into_answer(gaps)?;
    add_values_before(reader, &mut answer.rows)?;
    Ok(answer)
}

/// `found` must see for itself whether a write lies in the scope.
pub(crate) fn watch_writes(
    reader: &Reader,
    scope: &Scope,
    field: &MemberPattern,
    found: impl FnMut(&mut Track, At<'_>),
) -> io::Result<Gaps> {
    let inheritance = &Inheritance::of(reader.definitions());
    let may_be_meant = |class: &str, name: &str| field.matches_any_of(&inheritance.classes_with(class, name), name);
    let sites = reader.definitions().sites.values();
    let sites: FxHashSet<_> =
        sites.filter(|it| may_be_meant(&it.field_class, &it.field_name)).map(|it| it.id).collect();
    let needs = Needs { writes: Some(&|site| sites.contains(&site.id)), ..Needs::SUBTREES };
    let mut watcher = FieldWatcher { reader, found, field, inheritance, verdicts: FxHashMap::default() };
    let mut gaps = survey(reader, scope, None, needs, &mut watcher)?;
    gaps.check_fields(reader, field.items(), inheritance);
    gaps.add_missing_values(reader);
    gaps.add_missing_writes(reader, may_be_meant);
    Ok(gaps)
}
