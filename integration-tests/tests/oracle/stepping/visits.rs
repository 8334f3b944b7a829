//! Folds the instructions that `Stepper` has printed into calls, and those into visits to lines.

use std::collections::{BTreeMap, HashMap};

use super::listing::Code;

/// The texts of the visible locals, by name.
pub type Locals<'a> = BTreeMap<&'a str, &'a str>;

pub struct Call<'a> {
    /// As `class.method`.
    pub method: &'a str,
    pub visits: Vec<Visit<'a>>,
}

/// One begins when the line changes, and at the first instruction of a loop or a handler.
pub struct Visit<'a> {
    pub line: u64,
    pub pcs: Vec<u32>,
    /// Before each of those instructions.
    pub locals: Vec<Locals<'a>>,
}

/// In the order in which they began.
pub fn calls<'a>(printed: &'a str, methods: &HashMap<String, Code>) -> Vec<Call<'a>> {
    let (mut calls, mut stack) = (Vec::new(), Vec::new());
    for stop in printed.lines() {
        let fields: Vec<_> = stop.split('\t').collect();
        let [depth, method, pc, line, locals @ ..] = &fields[..] else { panic!("{stop} is no stop") };
        let (depth, pc, line) = (depth.parse().unwrap(), pc.parse().unwrap(), line.parse().unwrap());
        stack.truncate(depth);
        if stack.len() < depth {
            stack.push(calls.len());
            calls.push(Call { method, visits: Vec::new() });
        }
        let call = &mut calls[stack[depth - 1]];
        assert_eq!(call.method, *method, "JDI has skipped the instructions between two calls");
        let Code { loops, handlers, .. } = &methods[*method];
        if call.visits.last().is_none_or(|it| it.line != line) || loops.contains_key(&pc) || handlers.contains(&pc) {
            call.visits.push(Visit { line, pcs: Vec::new(), locals: Vec::new() });
        }
        let visit = call.visits.last_mut().unwrap();
        visit.pcs.push(pc);
        visit.locals.push(locals.iter().map(|local| local.split_once('=').unwrap()).collect());
    }
    calls
}
