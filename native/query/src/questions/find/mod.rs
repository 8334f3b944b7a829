//! Where did this name or value appear?

mod printed;
mod search;

use std::io;

use calltape_format::definition::{Flow, Instruction, Operation, Site};
use calltape_format::event::Kind;
use calltape_format::value::Value;
use calltape_format::{CallId, SiteId};
use search::TapeSearch;
pub use search::{Part, Search};
use serde::Serialize;
use ts_rs::TS;

use super::Varied;
use super::locals::{InstructionTable, Local, has_value};
use crate::gaps::{Flaws, MissingSteps, Needs, Partials, survey};
use crate::render::{self, Detail, Renderer, method_name};
use crate::tapes::{Ancestor, ancestors};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, Writers, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::{Fit, Scope};
use crate::{Answer, Call, CallBrief, Children, Filter, Item, Likeness, Mark, Ordered, Outcome, Reader, served};

/// Of a longer path, a hit lists the root and the calls nearest to it.
const MAX_PATH: usize = 200;
const MAX_MATCHES: usize = 10;

#[derive(Serialize, TS)]
pub struct Hit {
    #[serde(flatten)]
    pub call: CallBrief,
    pub matches: Vec<Match>,
    /// The calls around it, the root first.
    pub path: Vec<Step>,
    #[serde(skip)]
    likeness: Likeness,
}

impl Ordered for Hit {
    fn order(&self) -> (u8, i64) {
        (0, self.call.unix_ns)
    }

    fn likeness(&self) -> Likeness {
        self.likeness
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

struct Finder<'a> {
    needle: &'a TapeSearch<'a>,
    /// Whether a method's name matches, and the bits of its entry's values that are searched.
    methods: &'a MethodTable<(bool, u32)>,
    own: MethodTable<bool>,
    reader: &'a Reader,
    scope: &'a Scope,
    hits: Varied<CallId, CallId>,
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
    fn offer(&mut self, track: &mut Track, has_thrown: bool) {
        let (after, id) = (self.needle.search.after, track.id());
        let is_known = || !self.scope.links.is_empty() && self.hits.has(id);
        if after.is_none_or(|after| id > after) && self.is_searched(track) && !is_known() {
            let kind = (track.top().method, track.caller().map(|it| it.method), has_thrown);
            self.hits.offer((0, id), Some(kind).filter(|_| !self.needle.search.is_paged), || id);
        }
    }
}

impl Visitor for Finder<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        let (is_in_name, searched) = self.methods.get(at.event.subject);
        let is_in_request =
            served::by(self.reader.definitions(), track.id()).is_some_and(|it| self.needle.is_in_request(it));
        track.top().note = u64::from(is_in_name || is_in_request || at.passed & searched != 0);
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
            self.offer(track, false);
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
            self.offer(track, exit.thrown.is_some());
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
        (needle.is_in_name(method), bits(Part::This, receiver) | bits(Part::Argument, !receiver))
    });
    let (own, scope) = (MethodTable::new(reader.definitions(), is_own), &Scope::new(reader, filter)?);
    let (hits, partials, definitions) = (Varied::new(limit), Partials::default(), reader.definitions());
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
    if search.parts != [Part::Name] && search.parts != [Part::Request] {
        gaps.add_missing_contents(reader);
        gaps.add_missing_writes(reader, |_, _| search.covers(Part::Write));
    }
    let hits = finder.hits.into_rows(|id, likeness| {
        let call = reader.seen(id)?;
        let ancestors = ancestors(readers, reader, &call, MAX_PATH)?;
        let step = |Ancestor { reader, call }: &Ancestor<'_>| {
            let method = call.method(reader.definitions());
            Step {
                id: reader.id(call.id),
                name: call.label(reader.definitions()).unwrap_or_else(|| method_name(method, reader.definitions())),
                own: is_own(method),
            }
        };
        Ok(Hit {
            call: CallBrief::of(reader, &call)?,
            matches: matches(reader, &call, &needle)?,
            path: ancestors.iter().map(step).collect(),
            likeness,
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
    if needle.is_in_name(method) {
        found.push(Match::of(Part::Name, format!("{}.{}", method.class, method.name)));
    }
    let request = call.served(definitions).filter(|it| needle.is_in_request(it));
    found.extend(request.map(|it| Match::of(Part::Request, served::text(it))));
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
            Mark::Custom(event) if needle.is_in_word(event.name(definitions)) => Part::Name,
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
