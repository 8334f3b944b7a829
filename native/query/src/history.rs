//! The life of an object, and the writes to a field, across recordings and in the order of time.

use std::io;
use std::str::FromStr;

use calltape_format::event::Kind;
use calltape_format::value::{Reference, Scalar, Value};
use calltape_format::{CallId, SiteId, TypeId};
use calltape_options::{MemberPattern, ensure_is_short};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::answer::{Least, Ordered};
use crate::call::{method, site};
use crate::gaps::{Flaws, Partials, survey};
use crate::inheritance::Inheritance;
use crate::landmark::is_own;
use crate::method_table::MethodTable;
use crate::methods::lineage;
use crate::render::{self, Detail, Renderer, simple_name};
use crate::scan::{At, Exit, Thrown, Track, Visitor};
use crate::scope::Scope;
use crate::{Answer, CallBrief, Filter, Gaps, Mark, Reader};

/// `Cart@4b1c`, `@4b1c` or `4b1c`.
#[derive(Clone)]
pub struct Identity {
    /// Empty for any.
    class: String,
    hash: u32,
}

impl FromStr for Identity {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        ensure_is_short(text).map_err(|_| "it is too long for an identity")?;
        let (class, rest) = text.trim().split_once('@').unwrap_or(("", text.trim()));
        // What a row prints after the identity may have been pasted with it.
        let digits = rest.trim_start_matches("0x").split(['{', '[', '(', '.', ' ']).next().unwrap_or_default();
        let hash = u32::from_str_radix(digits, 16).ok().filter(|hash| *hash != 0);
        let hash = hash.ok_or("expected an identity as other commands print it, such as Cart@4b1c or 4b1c")?;
        Ok(Identity { class: class.to_owned(), hash })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Constructed,
    /// One of its fields was set.
    Written,
    /// It was put in a field.
    Stored,
    Receiver,
    Argument,
    Returned,
    Thrown,
    Caught,
}

#[derive(Serialize)]
pub struct Episode {
    pub role: Role,
    pub time_ns: u64,
    #[serde(flatten)]
    pub call: CallBrief,
    pub write: Option<Write>,
}

impl Ordered for Episode {
    fn order(&self) -> (u8, i64) {
        (0, self.call.unix_ns.saturating_add_unsigned(self.time_ns.saturating_sub(self.call.start_ns)))
    }
}

#[derive(Serialize)]
pub struct Write {
    /// Nothing for a static field.
    pub object: Option<String>,
    pub class: String,
    pub field: String,
    pub value: String,
    pub reflective: bool,
    pub file: String,
    pub line: u32,
    /// As a row of a tree has it.
    pub text: String,
}

struct Sighting {
    role: Role,
    time_ns: u64,
    call: CallId,
    mark: Option<Mark>,
}

/// Where an answer is cut, uses go before constructions and writes do.
struct Chronicle<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    sightings: Least<(bool, u64), Sighting>,
}

impl Chronicle<'_> {
    fn add(&mut self, role: Role, time_ns: u64, call: CallId, at: Option<At<'_>>) {
        self.sightings.offer((role > Role::Stored, time_ns), || Sighting {
            role,
            time_ns,
            call,
            mark: at.and_then(Mark::at),
        });
    }

    fn add_mark(&mut self, role: Role, track: &mut Track, at: At<'_>) {
        let least_ns = self.scope.filter.min_duration_ns;
        if track.is_in_scope(self.scope)
            && self.scope.times.contains(&at.event.time_ns)
            && (least_ns == 0 || self.reader.seen(track.id()).is_ok_and(|call| call.duration_ns >= least_ns))
        {
            self.add(role, at.event.time_ns, track.id(), Some(at));
        }
    }

    fn into_answer(self, gaps: Gaps) -> io::Result<Answer<Episode>> {
        let reader = self.reader;
        let mut rows = self.sightings.into_rows(|Sighting { role, time_ns, call, mark }| {
            let write = mark.and_then(|mark| Write::of(&mark, reader));
            Ok(Episode { role, time_ns, call: CallBrief::seen(reader, call)?, write })
        })?;
        rows.rows.sort_by_key(|episode| episode.time_ns);
        Ok(rows.with(gaps))
    }
}

impl Write {
    pub(crate) fn of(mark: &Mark, reader: &Reader) -> Option<Self> {
        let Mark::Write { site: id, object, value } = mark else { return None };
        let (renderer, (site, place)) = (Renderer(reader.definitions()), site(reader.definitions(), *id));
        Some(Write {
            object: (*object != Value::Scalar(Scalar::Null)).then(|| renderer.name(object)),
            class: site.field_class.clone(),
            field: site.field_name.clone(),
            value: renderer.text(value, Detail::Full),
            reflective: site.reflective,
            file: place.source_file.clone(),
            line: place.line,
            text: render::mark(mark, reader.definitions(), Detail::Brief),
        })
    }
}

struct Biographer<'a> {
    chronicle: Chronicle<'a>,
    own: MethodTable<bool>,
    only_own: bool,
    partials: Partials,
}

impl Visitor for Biographer<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        track.top().note = at.passed.into();
        if track.top().is_named {
            self.partials.count(at.count_partial(!0), track.id());
        }
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if track.is_in_scope(self.chronicle.scope) {
            self.partials.count(at.count_partial(!0), track.id());
        }
        match (at.event.code.kind(), at.passed) {
            (_, 0) | (Kind::Custom, _) => {}
            (Kind::Catch, _) => self.chronicle.add_mark(Role::Caught, track, at),
            (_, passed) => {
                self.chronicle.add_mark(if passed & 1 == 1 { Role::Written } else { Role::Stored }, track, at)
            }
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if let Some(at) = exit.at.filter(|_| track.top().is_named) {
            self.partials.count(at.count_partial(!0), track.id());
        }
        let (inputs, is_outcome) = (track.top().note, exit.at.is_some_and(|at| at.passed != 0));
        if inputs == 0 && !is_outcome || !track.top().is_named || !exit.is_in_time {
            return;
        }
        let (id, start_ns) = (track.top().method, track.top().start_ns);
        let method = method(self.chronicle.reader.definitions(), id);
        let (role, time_ns) = match inputs {
            _ if is_outcome && method.is_constructor() && exit.thrown.is_none() => (Role::Constructed, start_ns),
            0 => (if exit.thrown.is_some() { Role::Thrown } else { Role::Returned }, start_ns + exit.duration_ns),
            _ if inputs & 1 == 1 && method.enters_with_receiver() => (Role::Receiver, start_ns),
            _ => (Role::Argument, start_ns),
        };
        let is_near_own = self.own.get(id) || track.caller().is_none_or(|caller| self.own.get(caller.method));
        if is_near_own || role == Role::Constructed || !self.only_own {
            self.chronicle.add(role, time_ns, track.id(), None);
        }
    }
}

/// `only_own` leaves out the uses within libraries.
pub fn object(
    reader: &Reader,
    filter: &Filter,
    identity: &Identity,
    only_own: bool,
    limit: usize,
) -> io::Result<Answer<Episode>> {
    let is_named = |class: &str| {
        identity.class.is_empty()
            || [class, &simple_name(class)].iter().any(|it| it.eq_ignore_ascii_case(&identity.class))
    };
    let types = reader.definitions().types.iter().filter(|(_, it)| is_named(&it.name));
    let types: FxHashSet<TypeId> = types.map(|(id, _)| *id).collect();
    let is_it = |it: Reference| it.identity == identity.hash && types.contains(&it.type_id);
    let scope = Scope::new(reader, filter)?;
    let chronicle = Chronicle { reader, scope: &scope, sightings: Least::new(limit) };
    let own = MethodTable::new(reader.definitions(), is_own);
    let mut biographer = Biographer { chronicle, own, only_own, partials: Partials::default() };
    let test = |value: &Value| {
        let Flaws { is_cut, is_hidden } = Flaws::of_whole(value);
        [value.reference().is_some_and(is_it), is_cut, is_hidden]
    };
    let mut gaps = survey(reader, &scope, Some(&test), &mut biographer)?;
    biographer.partials.add_to(&mut gaps, reader, "may be that object");
    if !identity.class.is_empty() {
        gaps.check_name("class", &identity.class, types.is_empty().then(String::new));
    }
    gaps.add_missing_values(reader);
    gaps.add_missing_identities(reader);
    gaps.add_missing_writes(reader, |class, _| {
        types.iter().flat_map(|id| lineage(&reader.definitions().types[id])).any(|it| it == class)
    });
    biographer.chronicle.into_answer(gaps)
}

struct FieldWatcher<'a, F> {
    reader: &'a Reader,
    found: F,
    field: &'a MemberPattern,
    inheritance: Inheritance<'a>,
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
                Some(class) => self.inheritance.classes_of_field(site, class),
                None if owner == Some(Value::Scalar(Scalar::Null)) => {
                    self.inheritance.classes_with(&site.field_class, &site.field_name)
                }
                None => vec![site.field_class.as_str()],
            };
            self.field.matches_any_of(&classes, &site.field_name)
        });
        if *is_named {
            (self.found)(track, at);
        }
    }
}

/// A class that inherits a field stands for the writes to its own objects.
pub fn writes(reader: &Reader, filter: &Filter, field: &MemberPattern, limit: usize) -> io::Result<Answer<Episode>> {
    let scope = Scope::new(reader, filter)?;
    let mut chronicle = Chronicle { reader, scope: &scope, sightings: Least::new(limit) };
    let gaps = watch_writes(reader, &scope, field, |track, at| chronicle.add_mark(Role::Written, track, at))?;
    chronicle.into_answer(gaps)
}

/// `found` must see for itself whether a write lies in the scope.
pub(crate) fn watch_writes(
    reader: &Reader,
    scope: &Scope,
    field: &MemberPattern,
    found: impl FnMut(&mut Track, At<'_>),
) -> io::Result<Gaps> {
    let inheritance = Inheritance::of(reader.definitions());
    let mut watcher = FieldWatcher { reader, found, field, inheritance, verdicts: FxHashMap::default() };
    let mut gaps = survey(reader, scope, None, &mut watcher)?;
    gaps.check_fields(reader, field.items(), &watcher.inheritance);
    gaps.add_missing_values(reader);
    gaps.add_missing_writes(reader, |class, name| {
        field.matches_any_of(&watcher.inheritance.classes_with(class, name), name)
    });
    Ok(gaps)
}
