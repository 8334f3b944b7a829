//! Pairs up two lists of siblings.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// What is known of a sibling: its method, and its method together with its inputs.
#[derive(Clone, Copy)]
pub(super) struct Signs {
    pub method: u64,
    pub call: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pairing {
    Both(usize, usize),
    /// The same call, at another place among its siblings.
    Moved(usize, usize),
    OnlyInA(usize),
    OnlyInB(usize),
}

/// Equal calls pair first: in order, then out of order. Then calls of the same method pair up, whatever their inputs.
pub(super) fn align(a: &[Signs], b: &[Signs]) -> Vec<Pairing> {
    let mut partners: Vec<Option<(usize, bool)>> = vec![None; a.len()];
    let mut is_taken = vec![false; b.len()];
    for stage in [Stage::Equal, Stage::Moved, Stage::SameMethod] {
        let sign = |signs: &Signs| if stage == Stage::SameMethod { signs.method } else { signs.call };
        let (free_a, signs_a): (Vec<_>, Vec<_>) =
            (0..a.len()).filter(|&it| partners[it].is_none()).map(|it| (it, sign(&a[it]))).unzip();
        let (free_b, signs_b): (Vec<_>, Vec<_>) =
            (0..b.len()).filter(|&it| !is_taken[it]).map(|it| (it, sign(&b[it]))).unzip();
        let pairs = if stage == Stage::Moved { in_any_order(&signs_a, &signs_b) } else { in_order(&signs_a, &signs_b) };
        for (in_a, in_b) in pairs {
            (partners[free_a[in_a]], is_taken[free_b[in_b]]) = (Some((free_b[in_b], stage == Stage::Moved)), true);
        }
    }
    let mut unpaired = (0..b.len()).filter(|&index| !is_taken[index]).peekable();
    let mut pairings = Vec::new();
    for (index, partner) in partners.into_iter().enumerate() {
        if let Some((other, false)) = partner {
            pairings.extend(std::iter::from_fn(|| unpaired.next_if(|&it| it < other)).map(Pairing::OnlyInB));
        }
        pairings.push(match partner {
            Some((other, false)) => Pairing::Both(index, other),
            Some((other, true)) => Pairing::Moved(index, other),
            None => Pairing::OnlyInA(index),
        });
    }
    pairings.extend(unpaired.map(Pairing::OnlyInB));
    pairings
}

/// Lets the pairs that `is_free` holds for stand anywhere. The others have then only moved if they have among themselves.
pub(super) fn excuse_moves(mut pairings: Vec<Pairing>, is_free: impl Fn(usize, usize) -> bool) -> Vec<Pairing> {
    let pair = |it: &Pairing| if let Pairing::Both(a, b) | Pairing::Moved(a, b) = *it { Some((a, b)) } else { None };
    if !pairings.iter().filter_map(pair).any(|(a, b)| is_free(a, b)) {
        return pairings;
    }
    let bound: Vec<_> =
        pairings.iter().filter_map(pair).filter(|&(a, b)| !is_free(a, b)).map(|(_, b)| b as u64).collect();
    let mut sorted = bound.clone();
    sorted.sort_unstable();
    let steady: Vec<_> = in_order(&bound, &sorted).into_iter().map(|(index, _)| bound[index] as usize).collect();
    for pairing in &mut pairings {
        if let Some((a, b)) = pair(pairing) {
            let has_moved = !is_free(a, b) && steady.binary_search(&b).is_err();
            *pairing = if has_moved { Pairing::Moved(a, b) } else { Pairing::Both(a, b) };
        }
    }
    pairings
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Equal,
    Moved,
    SameMethod,
}

fn in_order(a: &[u64], b: &[u64]) -> Vec<(usize, usize)> {
    if a == b || a.is_empty() || b.is_empty() {
        return (0..a.len().min(b.len())).map(|index| (index, index)).collect();
    }
    let equal = |op| {
        if let DiffOp::Equal { old_index, new_index, len } = op {
            Some((old_index..old_index + len).zip(new_index..))
        } else {
            None
        }
    };
    capture_diff_slices(Algorithm::Myers, a, b).into_iter().filter_map(equal).flatten().collect()
}

fn in_any_order(a: &[u64], b: &[u64]) -> Vec<(usize, usize)> {
    let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
    b.iter().enumerate().for_each(|(index, sign)| waiting.entry(sign).or_default().push_back(index));
    a.iter().enumerate().filter_map(|(index, sign)| Some((index, waiting.get_mut(sign)?.pop_front()?))).collect()
}
