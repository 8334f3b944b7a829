//! Pairs up the children of two calls, a window at a time.
//!
//! Where a budget has counted, the runs go in step: a count stands for the siblings that the other run has in its place.
//! What is left of it belongs to the late call that follows.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::io;

use rustc_hash::FxBuildHasher;

use super::align::{Pairing, Signs, align, excuse_moves};
use super::credit::{Credit, Deed};
use super::side::{Sibling, Side, Source};

/// Siblings further apart than this are not recognised as the same call.
const WINDOW: usize = 1024;
/// The same among counts, where each difference takes an alignment of its own.
const WINDOW_AMONG_COUNTS: usize = 64;

pub(super) struct Pair {
    pub siblings: [Option<Sibling>; 2],
    pub has_moved: bool,
    /// For a late call: what it did before its entry.
    pub credits: [Credit; 2],
}

pub(super) struct Level {
    /// Their outcomes are compared once their children have been.
    pub parents: Option<[Sibling; 2]>,
    sources: [Source; 2],
    windows: [VecDeque<Sibling>; 2],
    pairs: VecDeque<Pair>,
    /// What lies behind the last sibling in each window.
    unplaced: [Credit; 2],
    /// What lies before the first, and the other run has not made up for.
    credits: [Credit; 2],
    goes_in_step: bool,
    has_counted_throws: bool,
}

impl Pair {
    fn of(siblings: [Option<Sibling>; 2], pairing: Pairing) -> Self {
        Pair { siblings, has_moved: matches!(pairing, Pairing::Moved(..)), credits: Default::default() }
    }
}

impl Level {
    pub fn new(parents: Option<[Sibling; 2]>, sources: [Source; 2], credits: [Credit; 2]) -> Self {
        let (windows, pairs, unplaced) = Default::default();
        let goes_in_step = credits.iter().any(|credit| !credit.is_empty());
        Level { parents, sources, windows, pairs, unplaced, credits, goes_in_step, has_counted_throws: false }
    }

    pub fn next(&mut self, sides: &mut [Side<'_>; 2]) -> io::Result<Option<Pair>> {
        while self.pairs.is_empty() {
            let is_first = self.parents.is_none() && self.windows.iter().all(VecDeque::is_empty);
            self.fill_windows(sides)?;
            match self.windows.each_ref().map(VecDeque::len) {
                [0, 0] => break,
                // Whoever names one call on each side wants those two compared.
                [1, 1] if is_first => {
                    self.take_up_credits();
                    self.pair_firsts();
                }
                _ if self.goes_in_step => self.step(sides)?,
                _ => self.align_windows(),
            }
        }
        Ok(self.pairs.pop_front())
    }

    fn fill_windows(&mut self, sides: &mut [Side<'_>; 2]) -> io::Result<()> {
        for (index, side) in sides.iter_mut().enumerate() {
            let (window, unplaced) = (&mut self.windows[index], &mut self.unplaced[index]);
            while window.len() < WINDOW {
                let sibling = side.next(&mut self.sources[index], unplaced)?;
                self.goes_in_step |= unplaced.has_counts || sibling.as_ref().is_some_and(|it| it.is_late);
                let Some(sibling) = sibling else { break };
                let before = (!unplaced.is_empty()).then(|| std::mem::take(unplaced).into());
                window.push_back(Sibling { before, ..sibling });
            }
        }
        Ok(())
    }

    fn align_windows(&mut self) {
        let [a, b] = self.windows.each_mut().map(|window| Vec::from(std::mem::take(window)));
        let pairings = pairings([&a, &b], |window| window.iter().map(|sibling| sibling.signs).collect());
        // What follows the last pair may find its partner in the next window.
        let last_pair = pairings.iter().rposition(|it| matches!(it, Pairing::Both(..) | Pairing::Moved(..)));
        let settled = last_pair.filter(|_| a.len().max(b.len()) == WINDOW).map_or(pairings.len(), |last| last + 1);
        for (index, pairing) in pairings.into_iter().enumerate() {
            let [in_a, in_b] = indices(pairing);
            let siblings = [in_a.map(|it| a[it].clone()), in_b.map(|it| b[it].clone())];
            if index < settled {
                self.pairs.push_back(Pair::of(siblings, pairing));
            } else {
                self.windows.iter_mut().zip(siblings).for_each(|(window, sibling)| window.extend(sibling));
            }
        }
    }

    /// Takes at least one sibling out of the windows.
    fn step(&mut self, sides: &[Side<'_>; 2]) -> io::Result<()> {
        self.take_up_credits();
        for side in [0, 1] {
            if self.is_first_counted_in_other(sides, side)? {
                self.windows[side].pop_front();
                return Ok(());
            }
        }
        match [self.windows[0].front(), self.windows[1].front()] {
            [Some(a), Some(b)] if a.may_be_twin_of(b) => self.pair_firsts(),
            [Some(a), Some(b)] if a.signs.method == b.signs.method && !self.is_first_shifted() => self.pair_firsts(),
            _ => self.align_until_in_step(sides)?,
        }
        Ok(())
    }

    /// Whether a first sibling is surely the twin of one further on in the other run. It is not if either run has
    /// more like it, or has counted the calls of its method that follow.
    fn is_first_shifted(&self) -> bool {
        [0, 1].into_iter().any(|side| {
            let first = &self.windows[side][0];
            let behind = self.windows[side].get(1).map_or(Some(&self.unplaced[side]), |next| next.before.as_deref());
            let has_one_equal = |window: &VecDeque<Sibling>| {
                window.iter().take(WINDOW_AMONG_COUNTS).filter(|it| it.signs.call == first.signs.call).count() == 1
            };
            self.windows.iter().all(has_one_equal)
                && !behind.is_some_and(|credit| credit.has_counts && credit.has(first.deed))
        })
    }

    /// Those before the first sibling of each window.
    fn take_up_credits(&mut self) {
        for (side, credit) in self.credits.iter_mut().enumerate() {
            match self.windows[side].front_mut() {
                Some(first) => first.before.take().into_iter().for_each(|before| credit.append(&before)),
                None => credit.append(&std::mem::take(&mut self.unplaced[side])),
            }
            self.has_counted_throws |= credit.has_counted_throws;
        }
        let [a, b] = &mut self.credits;
        a.settle(b);
    }

    /// The twin of a late call is not: the credit lacks at least that call itself. Otherwise it spends the credit.
    fn is_first_counted_in_other(&mut self, sides: &[Side<'_>; 2], side: usize) -> io::Result<bool> {
        let (Some(first), credit) = (self.windows[side].front(), &mut self.credits[1 - side]) else { return Ok(false) };
        if matches!(first.deed, Deed::Catch) {
            let has_twin = self.windows[1 - side].front().is_some_and(|other| other.may_be_twin_of(first));
            return Ok(self.has_counted_throws && !has_twin);
        }
        if !credit.has_counts || !credit.has(first.deed) || first.calls > credit.calls() {
            return Ok(false);
        }
        let mut contents = sides[side].contents(first)?;
        let is_counted = credit.has_all_calls_of(&contents);
        if is_counted {
            credit.settle(&mut contents);
        }
        Ok(is_counted)
    }

    fn pair_firsts(&mut self) {
        let siblings = self.windows.each_mut().map(VecDeque::pop_front);
        self.add_pair(Pair::of(siblings, Pairing::Both(0, 0)));
    }

    /// The runs are at the same point again, so a credit that no late call takes over is void.
    fn add_pair(&mut self, mut pair: Pair) {
        for (side, credit) in std::mem::take(&mut self.credits).into_iter().enumerate() {
            if pair.siblings[side].as_ref().is_some_and(|it| it.is_late) {
                pair.credits[side] = credit;
            }
        }
        self.pairs.push_back(pair);
    }

    /// The runs differ here. It aligns what they have before their next counts, and goes on until they agree again.
    fn align_until_in_step(&mut self, sides: &[Side<'_>; 2]) -> io::Result<()> {
        let [a, b] = self.windows.each_mut().map(|window| {
            let is_before_counts = |it: &&Sibling| !it.before.as_ref().is_some_and(|before| before.has_counts);
            let length = window.iter().take(WINDOW_AMONG_COUNTS).take_while(is_before_counts).count();
            Vec::from_iter(window.drain(..length))
        });
        let pairings = pairings([&a, &b], numbered_signs);
        let mut rests = [a, b].map(|siblings| Vec::from_iter(siblings.into_iter().map(Some)));
        for pairing in pairings {
            let [in_a, in_b] = indices(pairing);
            match [in_a.and_then(|it| rests[0][it].take()), in_b.and_then(|it| rests[1][it].take())] {
                siblings @ [Some(_), Some(_)] => self.add_pair(Pair::of(siblings, pairing)),
                siblings => self.add_lone(sides, Pair::of(siblings, pairing))?,
            }
            match rests.each_ref().map(|rest| rest.iter().flatten().next()) {
                [Some(a), Some(b)] if !a.may_be_twin_of(b) => {}
                _ => break,
            }
        }
        for (window, rest) in self.windows.iter_mut().zip(rests) {
            rest.into_iter().flatten().rev().for_each(|sibling| window.push_front(sibling));
        }
        Ok(())
    }

    /// One that the other run has counted is no difference, though what lies under it may have been another.
    fn add_lone(&mut self, sides: &[Side<'_>; 2], pair: Pair) -> io::Result<()> {
        let side = usize::from(pair.siblings[0].is_none());
        let credit = &mut self.credits[1 - side];
        match &pair.siblings[side] {
            Some(Sibling { deed: Deed::Catch, .. }) if self.has_counted_throws => {}
            Some(lone) if credit.has_counts && credit.has(lone.deed) => credit.settle(&mut sides[side].contents(lone)?),
            _ => self.pairs.push_back(pair),
        }
        Ok(())
    }
}

/// A budget records the first calls of a method, so of equal siblings the first must pair with the first.
fn numbered_signs(window: &[Sibling]) -> Vec<Signs> {
    let number = |index: usize, sign: fn(&Sibling) -> u64| {
        let own = sign(&window[index]);
        FxBuildHasher.hash_one((own, window[..index].iter().filter(|it| sign(it) == own).count()))
    };
    let signs = |index| Signs { method: number(index, |it| it.signs.method), call: number(index, |it| it.signs.call) };
    (0..window.len()).map(signs).collect()
}

fn pairings([a, b]: [&[Sibling]; 2], signs: impl Fn(&[Sibling]) -> Vec<Signs>) -> Vec<Pairing> {
    excuse_moves(align(&signs(a), &signs(b)), |in_a, in_b| a[in_a].is_linked || b[in_b].is_linked)
}

fn indices(pairing: Pairing) -> [Option<usize>; 2] {
    match pairing {
        Pairing::Both(in_a, in_b) | Pairing::Moved(in_a, in_b) => [Some(in_a), Some(in_b)],
        Pairing::OnlyInA(in_a) => [Some(in_a), None],
        Pairing::OnlyInB(in_b) => [None, Some(in_b)],
    }
}
