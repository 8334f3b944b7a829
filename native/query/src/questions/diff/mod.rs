//! Where do two runs part? Their trees are walked in step, and siblings aligned a window at a time.

mod align;
mod credit;
mod level;
mod likeness;
mod names;
mod parting;
mod side;
mod ways;

use std::io;
use std::rc::Rc;

use calltape_format::value::Value;
use credit::Credit;
use level::{Level, Pair};
use likeness::{Overlook, is_hash};
use names::ChanceNames;
use parting::Partings;
pub use parting::{Parting, Way};
use serde::Serialize;
use side::{Sibling, Side, Source};
use ts_rs::TS;

use crate::gaps::{Flaws, Partials};
use crate::questions::Least;
use crate::render::{self, Detail, Renderer};
use crate::tree::calls::Handle;
use crate::{Answer, Argument, Call, CallBrief, Filter, Gaps, Outcome, Reader};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DifferenceKind")]
pub enum Kind {
    Value,
    /// One call threw or is unfinished, and the other is not.
    Outcome,
    OnlyInA,
    OnlyInB,
    /// The same call at another place among its siblings, or the same items in another order.
    Order,
    /// Only a UUID or a time differs.
    Volatile,
}

#[derive(Serialize, TS)]
pub struct Difference {
    pub kind: Kind,
    /// `call`, `this`, `argument NAME`, `result`, `exception`, `write` or `catch`.
    pub part: String,
    /// It lies in own code, or in a call that own code made.
    pub own: bool,
    pub a: Option<Version>,
    pub b: Option<Version>,
    /// Where the calls that it arose in had gone different ways, if the tapes tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub parting: Option<Parting>,
}

#[derive(Serialize, TS)]
pub struct Version {
    #[serde(flatten)]
    pub call: CallBrief,
    /// The part that differs, in full.
    pub value: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Comparison {
    /// Own code comes before libraries, and volatile values last. Within those, the earlier comes first.
    #[serde(flatten)]
    pub differences: Answer<Difference>,
    /// The pairs of calls that were compared.
    pub calls: u64,
    /// The pairs of values that agree as far as the tapes have them, but were cut or hidden on either.
    pub partly_compared: u64,
}

struct Found {
    kind: Kind,
    part: String,
    siblings: [Option<Sibling>; 2],
    values: [Option<Value>; 2],
    /// The calls whose code led to it: for an ending those that ended, and otherwise the parents.
    within: Option<[Handle; 2]>,
}

struct Differ<'a> {
    sides: [Side<'a>; 2],
    found: Least<(bool, bool), Found>,
    calls: u64,
    partly_compared: u64,
    /// By their calls in the first run.
    partials: Partials,
}

/// `is_app` compares only own calls, their direct callees, SQL and the steps of transactions.
pub fn diff(runs: [(&Reader, &Filter); 2], is_app: bool, limit: usize) -> io::Result<Comparison> {
    let names = Rc::new(ChanceNames::of(runs)?);
    let has_counts = runs.iter().any(|(reader, _)| reader.note_of_counts().is_some());
    let [a, b] = runs.map(|(reader, filter)| Side::new(reader, filter, Rc::clone(&names), is_app, has_counts));
    let mut differ = Differ {
        sides: [a?, b?],
        found: Least::new(limit),
        calls: 0,
        partly_compared: 0,
        partials: Partials::default(),
    };
    let mut levels = vec![Level::new(None, [Source::TopCalls, Source::TopCalls], Default::default())];
    while let Some(level) = levels.last_mut() {
        match level.next(&mut differ.sides)? {
            Some(Pair { siblings: [Some(a), Some(b)], has_moved, credits }) => {
                let below = differ.compare_inputs([a, b], level.parents.as_ref(), has_moved, credits)?;
                levels.extend(below);
            }
            Some(Pair { siblings, .. }) => {
                let kind = if siblings[0].is_some() { Kind::OnlyInA } else { Kind::OnlyInB };
                differ.report(kind, "call", siblings, [None, None], level.parents.as_ref());
            }
            None => {
                levels.pop().and_then(|level| level.parents).map_or(Ok(()), |pair| differ.compare_outcomes(pair))?
            }
        }
    }
    let (Differ { sides, found, calls, partly_compared, partials }, mut gaps) = (differ, Gaps::default());
    partials.add_to(&mut gaps, runs[0].0, "could not be compared in full");
    for ((reader, filter), side) in runs.into_iter().zip(["A", "B"]) {
        let mut own = Gaps::of_trees(reader, filter)?;
        let late_top = filter.call.and_then(|id| reader.seen(id).ok()).filter(Call::is_late);
        let text = late_top.map(|top| {
            format!("what lies under {} is not compared; name a caller that is not late", reader.id(top.id))
        });
        own.add_past_budget("uncompared", text);
        own.add_missing_contents(reader);
        own.add_missing_writes(reader, |_, _| true);
        gaps.merge(own.of_side(side));
    }
    let mut partings = Partings::new(runs.map(|(reader, _)| reader));
    let rows = found.into_rows(|found| describe(found, &sides, &mut partings))?;
    gaps.merge(partings.gaps);
    Ok(Comparison { differences: rows.with(gaps), calls, partly_compared })
}

impl Differ<'_> {
    fn report(
        &mut self,
        kind: Kind,
        part: &str,
        siblings: [Option<Sibling>; 2],
        values: [Option<Value>; 2],
        within: Option<&[Sibling; 2]>,
    ) {
        let is_own = siblings.iter().flatten().any(|sibling| sibling.is_own);
        let part = siblings.iter().flatten().find_map(Sibling::marked).map_or(part, |(part, _)| part);
        self.found.offer((kind == Kind::Volatile, !is_own), || Found {
            kind,
            part: part.to_owned(),
            siblings,
            values,
            within: within.map(|pair| pair.each_ref().map(|it| it.handle.clone())),
        });
    }

    fn likeness(&self, [a, b]: [&Value; 2]) -> Option<Kind> {
        let agree = |overlook| self.sides[0].fingerprints.of(a, overlook) == self.sides[1].fingerprints.of(b, overlook);
        let steps = [
            (Overlook::Identities, None),
            (Overlook::Order, Some(Kind::Order)),
            (Overlook::Volatile, Some(Kind::Volatile)),
        ];
        steps.into_iter().find(|(overlook, _)| agree(*overlook)).map_or(Some(Kind::Value), |(_, kind)| kind)
    }

    fn count_if_partial(&mut self, values: [&Value; 2], in_a: &Sibling) -> io::Result<()> {
        let [a, b] = [0, 1].map(|side| Flaws::of(values[side], self.sides[side].reader.definitions()));
        let flaws = a.or(b);
        if flaws.any() && self.likeness(values) != Some(Kind::Value) {
            self.partly_compared += 1;
            self.partials.count([flaws.is_cut, flaws.is_hidden].map(u32::from), self.sides[0].open(in_a)?.id);
        }
        Ok(())
    }

    fn open(&self, pair: &[Sibling; 2]) -> io::Result<[Call; 2]> {
        Ok([self.sides[0].open(&pair[0])?, self.sides[1].open(&pair[1])?])
    }

    fn compare_inputs(
        &mut self,
        pair: [Sibling; 2],
        parents: Option<&[Sibling; 2]>,
        has_moved: bool,
        credits: [Credit; 2],
    ) -> io::Result<Option<Level>> {
        if has_moved {
            self.report(Kind::Order, "call", pair.clone().map(Some), [None, None], parents);
        }
        if let [Some((part, a)), Some((_, b))] = pair.each_ref().map(Sibling::marked) {
            self.count_if_partial([a, b], &pair[0])?;
            if let Some(kind) = self.likeness([a, b]) {
                self.report(kind, part, pair.map(Some), [None, None], parents);
            }
            return Ok(None);
        }
        let calls = self.open(&pair)?;
        self.calls += 1;
        let has_inputs = !pair.iter().any(|sibling| sibling.is_late);
        if has_inputs && pair.iter().any(|sibling| sibling.has_partial_input) {
            let [a, b] = calls.each_ref().map(|call| call.entry.values());
            a.iter().zip(&b).try_for_each(|(a, b)| self.count_if_partial([a, b], &pair[0]))?;
        }
        if has_inputs && pair[0].signs.call != pair[1].signs.call {
            let inputs = [0, 1].map(|side| {
                let (receiver, arguments) = calls[side].inputs(self.sides[side].reader.definitions());
                let named = |(index, it): (usize, Argument<'_>)| {
                    (format!("argument {}", it.name.map_or_else(|| (index + 1).to_string(), str::to_owned)), it.value)
                };
                arguments
                    .into_iter()
                    .enumerate()
                    .map(named)
                    .chain(receiver.map(|it| ("this".to_owned(), it)))
                    .collect::<Vec<_>>()
            });
            // One row a call: its first difference, preferring one that is not volatile.
            let method = calls[0].method(self.sides[0].reader.definitions());
            let differing = inputs[0]
                .iter()
                .zip(&inputs[1])
                .filter(|((part, value), _)| !is_hash(method, part, value))
                .filter_map(|((part, a), (_, b))| Some((self.likeness([a, b])?, part, [a, b])));
            if let Some((kind, part, values)) = differing.min_by_key(|(kind, ..)| *kind == Kind::Volatile) {
                self.report(kind, part, pair.clone().map(Some), values.map(|value| Some(value.clone())), parents);
            }
        }
        if (0..2).any(|side| self.sides[side].is_late_top(&calls[side])) {
            return self.compare_outcomes(pair).map(|()| None);
        }
        let sources = [0, 1].map(|side| self.sides[side].under(&pair[side], &calls[side]));
        Ok(Some(Level::new(Some(pair), sources, credits)))
    }

    fn compare_outcomes(&mut self, pair: [Sibling; 2]) -> io::Result<()> {
        let calls = self.open(&pair)?;
        let (part, values) = match calls.each_ref().map(Call::outcome) {
            [Outcome::Returned(Some(a)), Outcome::Returned(Some(b))] => ("result", [a, b]),
            [Outcome::Threw(a), Outcome::Threw(b)] => ("exception", [a, b]),
            [a, b] => {
                if a.name() != b.name() {
                    self.report(Kind::Outcome, "call", pair.clone().map(Some), [None, None], Some(&pair));
                }
                return Ok(());
            }
        };
        self.count_if_partial(values.each_ref(), &pair[0])?;
        let method = calls[0].method(self.sides[0].reader.definitions());
        if let Some(kind) = self.likeness(values.each_ref()).filter(|_| !is_hash(method, &method.name, &values[0])) {
            self.report(kind, part, pair.clone().map(Some), values.map(Some), Some(&pair));
        }
        Ok(())
    }
}

fn describe(found: Found, sides: &[Side<'_>; 2], partings: &mut Partings<'_>) -> io::Result<Difference> {
    let Found { kind, part, siblings, values, within } = found;
    let within = within.filter(|_| kind != Kind::Volatile);
    let parting = within.map_or(Ok(None), |within| partings.before(&siblings, &within))?;
    let [a, b] = [0, 1].map(|index| {
        let (side, definitions) = (&sides[index], sides[index].reader.definitions());
        let version = |sibling: &Sibling| {
            let mark = sibling.mark.as_ref().map(|mark| render::mark(mark, definitions, Detail::Full));
            let value =
                mark.or_else(|| values[index].as_ref().map(|value| Renderer(definitions).text(value, Detail::Full)));
            io::Result::Ok(Version { call: CallBrief::of(side.reader, &side.open(sibling)?)?, value })
        };
        siblings[index].as_ref().map(version).transpose()
    });
    Ok(Difference { kind, part, own: siblings.iter().flatten().any(|it| it.is_own), a: a?, b: b?, parting })
}
