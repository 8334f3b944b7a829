//! Where do two runs part? Their trees are walked in step, and siblings aligned a window at a time.

mod align;
mod likeness;
mod names;
mod side;

use std::collections::VecDeque;
use std::io;
use std::rc::Rc;

use align::{Pairing, align, excuse_moves};
use calltape_format::value::Value;
use likeness::{Overlook, is_hash};
use names::ChanceNames;
use serde::Serialize;
use side::{Sibling, Side, Source};
use ts_rs::TS;

use crate::gaps::{Flaws, Partials};
use crate::questions::Least;
use crate::render::{self, Detail, Renderer};
use crate::{Answer, Argument, Call, CallBrief, Filter, Gaps, Outcome, Reader};

/// Siblings further apart than this are not recognised as the same call.
const WINDOW: usize = 1024;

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
}

/// The children of one pair of calls.
struct Level {
    /// Their outcomes are compared once their children have been.
    parents: Option<[Sibling; 2]>,
    sources: [Source; 2],
    windows: [Vec<Sibling>; 2],
    pairs: VecDeque<([Option<Sibling>; 2], bool)>,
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
    let [a, b] = runs.map(|(reader, filter)| Side::new(reader, filter, Rc::clone(&names), is_app));
    let mut differ = Differ {
        sides: [a?, b?],
        found: Least::new(limit),
        calls: 0,
        partly_compared: 0,
        partials: Partials::default(),
    };
    let mut levels = vec![Level::new(None, [Source::TopCalls, Source::TopCalls])];
    while let Some(level) = levels.last_mut() {
        if level.pairs.is_empty() {
            level.refill(&mut differ.sides)?;
        }
        match level.pairs.pop_front() {
            Some(([Some(a), Some(b)], has_moved)) => levels.extend(differ.compare_inputs([a, b], has_moved)?),
            Some((siblings, _)) => {
                let kind = if siblings[0].is_some() { Kind::OnlyInA } else { Kind::OnlyInB };
                differ.report(kind, "call", siblings, [None, None]);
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
        own.add_missing_contents(reader);
        own.add_missing_writes(reader, |_, _| true);
        gaps.merge(own.of_side(side));
    }
    Ok(Comparison { differences: found.into_rows(|found| describe(found, &sides))?.with(gaps), calls, partly_compared })
}

impl Level {
    fn new(parents: Option<[Sibling; 2]>, sources: [Source; 2]) -> Self {
        Level { parents, sources, windows: [Vec::new(), Vec::new()], pairs: VecDeque::new() }
    }

    fn refill(&mut self, sides: &mut [Side<'_>; 2]) -> io::Result<()> {
        let is_first = self.parents.is_none() && self.windows.iter().all(Vec::is_empty);
        for ((side, source), window) in sides.iter_mut().zip(&mut self.sources).zip(&mut self.windows) {
            while window.len() < WINDOW
                && let Some(sibling) = side.next(source)?
            {
                window.push(sibling);
            }
        }
        let [a, b] = self.windows.each_mut().map(std::mem::take);
        let signs = |window: &[Sibling]| window.iter().map(|sibling| sibling.signs).collect::<Vec<_>>();
        // Whoever names one call on each side wants those two compared.
        let pairings = if is_first && a.len() == 1 && b.len() == 1 {
            vec![Pairing::Both(0, 0)]
        } else {
            excuse_moves(align(&signs(&a), &signs(&b)), |in_a, in_b| a[in_a].is_linked || b[in_b].is_linked)
        };
        // What follows the last pair may find its partner in the next window.
        let last_pair = pairings.iter().rposition(|it| matches!(it, Pairing::Both(..) | Pairing::Moved(..)));
        let settled = last_pair.filter(|_| a.len().max(b.len()) == WINDOW).map_or(pairings.len(), |last| last + 1);
        for (index, pairing) in pairings.into_iter().enumerate() {
            let pair = match pairing {
                Pairing::Both(in_a, in_b) | Pairing::Moved(in_a, in_b) => {
                    [Some(a[in_a].clone()), Some(b[in_b].clone())]
                }
                Pairing::OnlyInA(in_a) => [Some(a[in_a].clone()), None],
                Pairing::OnlyInB(in_b) => [None, Some(b[in_b].clone())],
            };
            if index < settled {
                self.pairs.push_back((pair, matches!(pairing, Pairing::Moved(..))));
            } else {
                self.windows.iter_mut().zip(pair).for_each(|(window, sibling)| window.extend(sibling));
            }
        }
        Ok(())
    }
}

impl Differ<'_> {
    fn report(&mut self, kind: Kind, part: &str, siblings: [Option<Sibling>; 2], values: [Option<Value>; 2]) {
        let is_own = siblings.iter().flatten().any(|sibling| sibling.is_own);
        let part = siblings.iter().flatten().find_map(Sibling::marked).map_or(part, |(part, _)| part);
        self.found.offer((kind == Kind::Volatile, !is_own), || Found { kind, part: part.to_owned(), siblings, values });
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

    fn compare_inputs(&mut self, pair: [Sibling; 2], has_moved: bool) -> io::Result<Option<Level>> {
        if has_moved {
            self.report(Kind::Order, "call", pair.clone().map(Some), [None, None]);
        }
        if let [Some((part, a)), Some((_, b))] = pair.each_ref().map(Sibling::marked) {
            self.count_if_partial([a, b], &pair[0])?;
            if let Some(kind) = self.likeness([a, b]) {
                self.report(kind, part, pair.map(Some), [None, None]);
            }
            return Ok(None);
        }
        let calls = self.open(&pair)?;
        self.calls += 1;
        if pair.iter().any(|sibling| sibling.has_partial_input) {
            let [a, b] = calls.each_ref().map(|call| call.entry.values());
            a.iter().zip(&b).try_for_each(|(a, b)| self.count_if_partial([a, b], &pair[0]))?;
        }
        if pair[0].signs.call != pair[1].signs.call {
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
                self.report(kind, part, pair.clone().map(Some), values.map(|value| Some(value.clone())));
            }
        }
        let sources = [0, 1].map(|side| self.sides[side].under(&pair[side], &calls[side]));
        Ok(Some(Level::new(Some(pair), sources)))
    }

    fn compare_outcomes(&mut self, pair: [Sibling; 2]) -> io::Result<()> {
        let calls = self.open(&pair)?;
        let (part, values) = match calls.each_ref().map(Call::outcome) {
            [Outcome::Returned(Some(a)), Outcome::Returned(Some(b))] => ("result", [a, b]),
            [Outcome::Threw(a), Outcome::Threw(b)] => ("exception", [a, b]),
            [a, b] => {
                if a.name() != b.name() {
                    self.report(Kind::Outcome, "call", pair.map(Some), [None, None]);
                }
                return Ok(());
            }
        };
        self.count_if_partial(values.each_ref(), &pair[0])?;
        let method = calls[0].method(self.sides[0].reader.definitions());
        if let Some(kind) = self.likeness(values.each_ref()).filter(|_| !is_hash(method, &method.name, &values[0])) {
            self.report(kind, part, pair.map(Some), values.map(Some));
        }
        Ok(())
    }
}

fn describe(Found { kind, part, siblings, values }: Found, sides: &[Side<'_>; 2]) -> io::Result<Difference> {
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
    Ok(Difference { kind, part, own: siblings.iter().flatten().any(|it| it.is_own), a: a?, b: b? })
}
