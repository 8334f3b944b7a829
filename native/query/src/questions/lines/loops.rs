//! Which visits lie in which pass of which loop.

use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::{Path, Visit};

/// One time that a loop was entered. An inner loop has one for each pass of the outer.
#[derive(Serialize, TS)]
pub struct LoopRun {
    /// On which its passes begin.
    line: u32,
    iterations: Vec<Iteration>,
}

#[derive(Serialize, TS)]
struct Iteration {
    number: u32,
    /// The indexes of its visits, with those of inner loops; `until` is not among them.
    from: usize,
    until: usize,
}

/// An outer loop comes before those within it.
pub(super) fn of(path: &Path, visits: &[Visit]) -> Vec<LoopRun> {
    let (mut runs, mut by_place) = (Vec::new(), FxHashMap::default());
    for (index, visit) in visits.iter().enumerate() {
        let around = std::iter::successors(path.ran[visit.first_ran].pass, |&pass| path.passes[pass].outer);
        for pass in around.map(|pass| path.passes[pass]).collect::<Vec<_>>().into_iter().rev() {
            let run = *by_place.entry((pass.of_loop, pass.outer)).or_insert_with(|| {
                let line = path.instruction_at(path.flow.loops[pass.of_loop].first).line;
                runs.push(LoopRun { line, iterations: Vec::new() });
                runs.len() - 1
            });
            let iterations = &mut runs[run].iterations;
            match iterations.last_mut().filter(|last| (last.number, last.until) == (pass.number, index)) {
                Some(last) => last.until += 1,
                None => iterations.push(Iteration { number: pass.number, from: index, until: index + 1 }),
            }
        }
    }
    runs
}
