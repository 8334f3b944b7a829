//! Works out which visits of a call the bounds on loops leave out.

use std::ops::{Range, RangeInclusive};

use super::listing::Code;
use super::visits::Visit;

const KEPT_PASSES: u64 = 11;
const KEPT_IN_NEST: u64 = 150;

/// Its numbers are indexes of visits.
pub struct Cut {
    pub left_out: Range<usize>,
    /// Where the last pass begins.
    pub last_pass: usize,
    pub passes: u64,
    /// How the loop was left.
    pub way_out: &'static str,
    /// Whether the loop alone would have kept more.
    pub is_for_nest: bool,
}

pub fn of(visits: &[Visit<'_>], code: &Code) -> Vec<Cut> {
    let (mut cuts, mut passes_in_nest, mut index) = (Vec::new(), 0, 0);
    // The loops that are running, each with its passes so far.
    let mut open = Vec::<(RangeInclusive<u32>, u64)>::new();
    while let Some(visit) = visits.get(index) {
        let pc = visit.pcs[0];
        open.retain(|(pcs, _)| pcs.contains(&pc));
        if let Some(&last) = code.loops.get(&pc) {
            passes_in_nest = if open.is_empty() { 1 } else { passes_in_nest + 1 };
            let passes = open.pop_if(|(pcs, _)| *pcs.start() == pc).map_or(1, |(_, passes)| passes + 1);
            open.push((pc..=last, passes));
            if passes > KEPT_PASSES || (passes > 1 && passes_in_nest > KEPT_IN_NEST) {
                let cut = cut(visits, index, code, passes <= KEPT_PASSES);
                index = cut.left_out.end;
                cuts.push(cut);
                continue;
            }
        }
        index += 1;
    }
    cuts
}

fn cut(visits: &[Visit<'_>], start: usize, code: &Code, is_for_nest: bool) -> Cut {
    let first = visits[start].pcs[0];
    let is_within = |pc: &u32| (first..=code.loops[&first]).contains(pc);
    let left_out = start..start + visits[start..].iter().take_while(|visit| is_within(&visit.pcs[0])).count();
    let passes: Vec<_> = left_out.clone().filter(|&index| visits[index].pcs[0] == first).collect();
    let last_pc = visits[left_out.end - 1].pcs.iter().copied().take_while(is_within).last().unwrap();
    let way_out = match &*code.mnemonics[&last_pc] {
        "goto" => "break",
        other if other.starts_with("if") => "condition",
        other if other.ends_with("return") => "return",
        _ => "exception",
    };
    Cut { left_out, last_pass: passes[passes.len() - 1], passes: passes.len() as u64, way_out, is_for_nest }
}
