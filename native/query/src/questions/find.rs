//! Where did this name or value appear?

use std::io;

use calltape_format::definition::{Definitions, Flow, Instruction, Operation, Site};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, SiteId, TypeId};
use calltape_options::ensure_is_short;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use super::Least;
use super::locals::{InstructionTable, Local, has_value, name_of};
use crate::gaps::{Flaws, MissingSteps, Needs, Partials, survey};
use crate::render::{self, Detail, Renderer, method_name};
use crate::tapes::{Ancestor, ancestors};
use crate::text::{excerpt, floating, unboxed};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, Writers, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::{Fit, Scope};
use crate::{Answer, Call, CallBrief, Children, Filter, Item, Mark, Ordered, Outcome, Reader, span};

/// Of a longer path, a hit lists the calls nearest to it.
const MAX_PATH: usize = 200;
const MAX_MATCHES: usize = 10;

/// The part of a call that is searched.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Of its class and method.
    Name,
    This,
    Argument,
    Result,
    /// One that it threw or caught.
    Exception,
    /// A field's name or new value.
    Write,
    /// A custom event's name or field.
    Event,
    /// A local's name or new value, an array's new element, or what the JDK returned.
    Local,
}

pub struct Search {
    regex: Regex,
    /// The whole of a number or keyword has to match, or `1` would be found in every second call.
    whole: Regex,
    /// Whether any number can match. Most searches are spared printing them all.
    finds_numbers: bool,
    /// None is all.
    pub parts: Vec<Part>,
    /// Only calls with a greater id are hits.
    pub after: Option<CallId>,
    /// Only own calls and their direct callees are hits.
    pub only_own: bool,
}

#[derive(Serialize, TS)]
pub struct Hit {
    #[serde(flatten)]
    pub call: CallBrief,
    pub matches: Vec<Match>,
    /// The calls around it, the root first.
    pub path: Vec<Step>,
}

impl Ordered for Hit {
    fn order(&self) -> (u8, i64) {
        (0, self.call.unix_ns)
    }
}

#[derive(Serialize, TS)]
pub struct Match {
    pub part: Part,
    pub text: String,
    /// The name of the local.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub local: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub line: Option<u32>,
}

impl Match {
    fn of(part: Part, text: String) -> Self {
        Match { part, text, local: None, line: None }
    }
}

#[derive(Serialize, TS)]
pub struct Step {
    pub id: String,
    pub name: String,
    pub own: bool,
}

impl Search {
    pub fn new(text: &str, is_regex: bool, is_case_sensitive: bool) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the text to find is empty".to_owned());
        }
        ensure_is_short(text)?;
        let expression = if is_regex { text.to_owned() } else { regex::escape(text) };
        let compile = |expression: &str| {
            RegexBuilder::new(expression).case_insensitive(!is_case_sensitive).build().map_err(|error| {
                let error = error.to_string();
                let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("{} is not a regular expression: {reason}", excerpt(text))
            })
        };
        let (regex, whole) = (compile(&expression)?, compile(&format!("^(?:{expression})$"))?);
        let finds_numbers = is_regex || text.parse::<f64>().is_ok();
        Ok(Search { regex, whole, finds_numbers, parts: Vec::new(), after: None, only_own: false })
    }

    /// Where in a text it first matches.
    pub fn position_in(&self, text: &str) -> Option<usize> {
        self.regex.find(text).map(|found| found.start())
    }

    fn covers(&self, part: Part) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }
}

/// A search, worked out for one tape.
struct TapeSearch<'a> {
    search: &'a Search,
    types: FxHashSet<TypeId>,
    fields: FxHashSet<SiteId>,
    /// For `null`, `false` and `true`.
    keywords: [bool; 3],
}

impl<'a> TapeSearch<'a> {
    fn new(search: &'a Search, definitions: &Definitions) -> Self {
        let types = definitions.types.iter().filter(|(_, it)| search.regex.is_match(&it.name));
        let fields = definitions.sites.iter().filter(|(_, site)| search.regex.is_match(&site.field_name));
        TapeSearch {
            search,
            types: types.map(|(id, _)| *id).collect(),
            fields: fields.map(|(id, _)| *id).collect(),
            keywords: ["null", "false", "true"].map(|word| search.whole.is_match(word)),
        }
    }

    fn is_in(&self, value: &Value) -> bool {
        let Search { regex, whole, finds_numbers, .. } = self.search;
        match value {
            Value::Text(text) => regex.is_match(&text.to_string_lossy()),
            Value::Bytes(bytes) => regex.is_match(&String::from_utf8_lossy(bytes)),
            Value::Object(object) => {
                // An exception's absent parts are stored as null, but are no values of the program.
                let is_shown =
                    |part: &&Value| object.as_exception().is_none() || !matches!(part, Value::Scalar(Scalar::Null));
                self.types.contains(&object.reference.type_id)
                    || object.parts.iter().filter(is_shown).any(|part| self.is_in(part))
            }
            Value::Scalar(scalar) => match *scalar {
                Scalar::Reference(reference) => self.types.contains(&reference.type_id),
                Scalar::Null => self.keywords[0],
                Scalar::Boolean(flag) => self.keywords[1 + usize::from(flag)],
                Scalar::Char(unit) => {
                    char::from_u32(unit.into()).is_some_and(|it| whole.is_match(it.encode_utf8(&mut [0; 4])))
                }
                Scalar::Unboxed(kind, bits) => whole.is_match(&unboxed(kind, bits)),
                _ if !finds_numbers => false,
                Scalar::Byte(number) => whole.is_match(&number.to_string()),
                Scalar::Short(number) => whole.is_match(&number.to_string()),
                Scalar::Int(number) => whole.is_match(&number.to_string()),
                Scalar::Long(number) => whole.is_match(&number.to_string()),
                Scalar::Float(number) => whole.is_match(&floating(number)),
                Scalar::Double(number) => whole.is_match(&floating(number)),
                Scalar::Redacted | Scalar::Missing => false,
            },
            Value::Unknown => false,
        }
    }

    /// Whether the name that an instruction stores under matches, and the bits of its step's values that are searched.
    fn plan_for(&self, flow: &Flow, instruction: &Instruction) -> (bool, u32) {
        let is_in_name =
            instruction.has_value && name_of(flow, instruction).is_some_and(|it| self.search.regex.is_match(it));
        // A result may come with its key. An element's array and index only say where it went.
        (is_in_name, if instruction.operation() == Operation::Call { 0b11 } else { 1 })
    }

    fn is_in_name(&self, class: &str, method: &str) -> bool {
        let name = format!("{class}.{method}");
        self.search.covers(Part::Name) && (self.search.regex.is_match(&name) || self.search.regex.is_match(method))
    }
}

struct Finder<'a> {
    needle: &'a TapeSearch<'a>,
    /// Whether a method's name matches, and the bits of its entry's values that are searched.
    methods: &'a MethodTable<(bool, u32)>,
    own: MethodTable<bool>,
    reader: &'a Reader,
    scope: &'a Scope,
    hits: Least<CallId, CallId>,
    partials: Partials,
    instructions: InstructionTable<(bool, u32)>,
    /// If the search names locals: the own methods that have none on the tape, and those that have.
    has_lines: Option<MethodTable<Option<bool>>>,
    missing_steps: MissingSteps,
}

impl Finder<'_> {
    fn is_searched(&self, track: &Track) -> bool {
        !self.needle.search.only_own || track.frames.iter().rev().take(2).any(|frame| self.own.get(frame.method))
    }

    /// Counts those among the top call's values that may hold what is sought in the part that the tape lacks.
    #[inline]
    fn doubt(&mut self, track: &mut Track, at: At<'_>, among: u32) {
        if at.partial != [0; 2] && self.is_searched(track) {
            self.partials.count(at.count_partial(among), track.id());
        }
    }

    #[cold]
    fn offer(&mut self, track: &Track) {
        let (after, id) = (self.needle.search.after, track.id());
        let is_known = || !self.scope.links.is_empty() && self.hits.has(id);
        if after.is_none_or(|after| id > after) && self.is_searched(track) && !is_known() {
            self.hits.offer(id, || id);
        }
    }
}

impl Visitor for Finder<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        let (is_in_name, searched) = self.methods.get(at.event.subject);
        track.top().note = u64::from(is_in_name || at.passed & searched != 0);
        if track.top().is_named && !at.is_late() {
            self.doubt(track, at, searched);
        }
        let has_lines = self.has_lines.as_ref().and_then(|methods| methods.get(at.event.subject));
        if has_lines.is_some_and(|has_lines| !has_lines || at.is_late()) && track.top().is_named {
            self.missing_steps.see_call_without_lines(track.id());
        }
    }

    #[inline]
    fn step(&mut self, track: &mut Track, at: At<'_>, step: calltape_format::Step) {
        if !self.needle.search.covers(Part::Local) || !track.top().is_named {
            return;
        }
        if !has_value(step) {
            return self.missing_steps.see_step(step.kind, track.id());
        }
        let plan = |flow: &Flow, instruction: &Instruction| self.needle.plan_for(flow, instruction);
        let plan = self.instructions.get(self.reader.definitions(), (track.top().method, step), plan);
        if let Some((is_in_name, searched)) = plan {
            track.top().note |= u64::from(is_in_name || at.passed & searched != 0);
            self.doubt(track, at, searched);
        }
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        let TapeSearch { search, fields, .. } = self.needle;
        // The first value of a write is its object, and that of an event its duration.
        let (part, values, is_in_name) = match at.event.code.kind() {
            Kind::Catch => (Part::Exception, !0, false),
            Kind::Write => (Part::Write, !1, search.covers(Part::Write) && fields.contains(&SiteId(at.event.subject))),
            Kind::Custom => (Part::Event, !1, self.methods.get(at.event.subject).0),
            _ => return,
        };
        let searched = if search.covers(part) { values } else { 0 };
        let is_hit = is_in_name || at.passed & searched != 0;
        track.top().note |= u64::from(is_hit);
        if track.top().is_named || track.is_outside_calls() && track.is_in_scope(self.scope) {
            self.doubt(track, at, searched);
        }
        // The call that it is shown in may have ended long ago.
        if is_hit
            && track.is_outside_calls()
            && track.is_in_scope(self.scope)
            && self.scope.has_times(at.event.time_ns, 0)
            && self.reader.seen(track.id()).is_ok_and(|call| self.scope.named.has(call.entry.at()))
        {
            self.offer(track);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let part = if exit.thrown.is_some() { Part::Exception } else { Part::Result };
        if !track.top().is_named || !exit.is_in_time {
            return;
        }
        let outcome = exit.at.filter(|_| self.needle.search.covers(part));
        outcome.into_iter().for_each(|at| self.doubt(track, at, !0));
        if track.top().note != 0 || outcome.is_some_and(|at| at.passed != 0) {
            self.offer(track);
        }
    }
}

/// The calls that have what is searched for, in the order entered.
pub fn find(reader: &Reader, filter: &Filter, search: &Search, limit: usize) -> io::Result<Answer<Hit>> {
    find_among(&[], reader, filter, search, limit)
}

/// A hit's path may begin on one of the `readers` that this one is linked to.
pub fn find_among(
    readers: &[Reader],
    reader: &Reader,
    filter: &Filter,
    search: &Search,
    limit: usize,
) -> io::Result<Answer<Hit>> {
    let needle = TapeSearch::new(search, reader.definitions());
    let methods = MethodTable::new(reader.definitions(), |method| {
        let receiver = u32::from(method.enters_with_receiver());
        let bits = |part, bits| if search.covers(part) { bits } else { 0 };
        (needle.is_in_name(&method.class, &method.name), bits(Part::This, receiver) | bits(Part::Argument, !receiver))
    });
    let (own, scope) = (MethodTable::new(reader.definitions(), is_own), &Scope::new(reader, filter)?);
    let (hits, partials, definitions) = (Least::new(limit), Partials::default(), reader.definitions());
    let inputs = search.covers(Part::This) || search.covers(Part::Argument);
    let has_locals = |id| search.covers(Part::Local) && !method(definitions, id).flow.is_empty();
    let may_be_hit = |id| inputs || search.covers(Part::Result) || methods.get(id).0 || has_locals(id);
    // A write makes a hit only of the call that made it, and not of those around that.
    let writers = Writers::of(definitions);
    let may_make_hit =
        |site: &Site| filter.method.is_none() || writers.may_be(site, |method| scope.named.fit(method) != Fit::No);
    let needs = Needs {
        calls: Some(&may_be_hit),
        inputs,
        writes: search.covers(Part::Write).then_some(&may_make_hit),
        throws: search.covers(Part::Exception),
        ..Needs::default()
    };
    let names_locals = search.parts.contains(&Part::Local);
    let has_lines = names_locals.then(|| MethodTable::new(definitions, |it| is_own(it).then_some(!it.flow.is_empty())));
    let (instructions, missing_steps) = Default::default();
    let mut finder = Finder {
        needle: &needle,
        methods: &methods,
        own,
        reader,
        scope,
        hits,
        partials,
        instructions,
        has_lines,
        missing_steps,
    };
    let test = |value: &Value| {
        let is_in = needle.is_in(value);
        let Flaws { is_cut, is_hidden } = if is_in { Flaws::default() } else { Flaws::of(value, definitions) };
        [is_in, is_cut, is_hidden]
    };
    let mut gaps = survey(reader, scope, Some(&test), needs, &mut finder)?;
    finder.partials.add_to(&mut gaps, reader, "could not be searched in full");
    if search.parts != [Part::Name] {
        gaps.add_missing_contents(reader);
        gaps.add_missing_writes(reader, |_, _| search.covers(Part::Write));
    }
    let hits = finder.hits.into_rows(|id| {
        let call = reader.seen(id)?;
        let ancestors = ancestors(readers, reader, &call, MAX_PATH)?;
        let step = |Ancestor { reader, call }: &Ancestor<'_>| {
            let (span, method) = (call.span(reader.definitions()), call.method(reader.definitions()));
            Step {
                id: reader.id(call.id),
                name: span.map_or_else(|| method_name(method, reader.definitions()), span::label),
                own: is_own(method),
            }
        };
        Ok(Hit {
            call: CallBrief::of(reader, &call)?,
            matches: matches(reader, &call, &needle)?,
            path: ancestors.iter().map(step).collect(),
        })
    });
    let hits = hits?;
    // Nearly every tape has a loop that was cut, so that is not said beside each answer.
    if names_locals || hits.total == 0 && search.covers(Part::Local) {
        finder.missing_steps.add_to(&mut gaps, reader);
    }
    Ok(hits.with(gaps))
}

fn matches(reader: &Reader, call: &Call, needle: &TapeSearch<'_>) -> io::Result<Vec<Match>> {
    let (definitions, method) = (reader.definitions(), call.method(reader.definitions()));
    let mut found = Vec::new();
    if needle.is_in_name(&method.class, &method.name) {
        found.push(Match::of(Part::Name, format!("{}.{}", method.class, method.name)));
    }
    let (receiver, arguments) = call.inputs(definitions);
    let outcome = match call.outcome() {
        Outcome::Returned(value) => value.map(|value| (Part::Result, value)),
        Outcome::Threw(exception) => Some((Part::Exception, exception)),
        Outcome::Unfinished => None,
    };
    let inputs = receiver
        .map(|it| (Part::This, it))
        .into_iter()
        .chain(arguments.into_iter().map(|it| (Part::Argument, it.value)));
    let values = inputs.chain(outcome).filter(|(part, value)| needle.search.covers(*part) && needle.is_in(value));
    found.extend(values.map(|(part, value)| Match::of(part, Renderer(definitions).text(&value, Detail::Full))));
    for item in Children::of(reader, call) {
        let Item::Mark(mark) = item? else { continue };
        let part = match &mark {
            Mark::Catch { exception, .. } if needle.is_in(exception) => Part::Exception,
            Mark::Write { site, value, .. } if needle.fields.contains(site) || needle.is_in(value) => Part::Write,
            Mark::Custom(event) if event.fields.iter().any(|field| needle.is_in(field)) => Part::Event,
            Mark::Custom(event) if needle.is_in_name("", event.name(definitions)) => Part::Name,
            _ => continue,
        };
        if found.len() >= MAX_MATCHES {
            break;
        }
        found.extend(
            needle.search.covers(part).then(|| Match::of(part, render::mark(&mark, definitions, Detail::Full))),
        );
    }
    if needle.search.covers(Part::Local) {
        add_matching_locals(&mut found, reader, call, needle)?;
    }
    Ok(found)
}

fn add_matching_locals(
    found: &mut Vec<Match>,
    reader: &Reader,
    call: &Call,
    needle: &TapeSearch<'_>,
) -> io::Result<()> {
    let Some(flow) = call.method(reader.definitions()).flow() else { return Ok(()) };
    let (renderer, mut place, mut last_result) = (Renderer(reader.definitions()), call.entry.clone(), None);
    while found.len() < MAX_MATCHES
        && let Some(next) = reader.next_step(call, &place)?
    {
        place = next;
        let step = place.event().step().filter(|&step| has_value(step));
        let Some(instruction) = step.and_then(|it| flow.instructions.get(usize::from(it.instruction))) else {
            continue;
        };
        let ((is_in_name, searched), values) = (needle.plan_for(&flow, instruction), place.values());
        let is_in_values = values.iter().take(searched.count_ones() as usize).any(|value| needle.is_in(value));
        let local =
            (is_in_name || is_in_values).then(|| Local::of(&flow, instruction, &values, (renderer, Detail::Full)));
        let (Some(Local { name, line, text }), Some(value)) = (local.flatten(), values.into_iter().next()) else {
            continue;
        };
        // A result that goes straight into a local is one match, also if it is unboxed on the way.
        let (is_result, shown) =
            (instruction.operation() == Operation::Call, (line, renderer.text(&value, Detail::Full)));
        if last_result.take().is_some_and(|result| !is_result && result == shown) {
            found.pop();
        }
        last_result = (is_result && needle.is_in(&value)).then_some(shown);
        found.push(Match { part: Part::Local, text, local: name, line });
    }
    Ok(())
}
