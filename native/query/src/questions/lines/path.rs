//! Each instruction that a call has run, with what the tape has of it.

use std::ops::Range;

use calltape_format::definition::{Flow, Instruction, Member, Operation};
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, SiteId};

use super::suspension::is_machines_choice;
use crate::Call;

/// Of the callees of one instruction, so many are listed, and the last.
const MAX_CALLEES: usize = 5;

pub(crate) struct Path {
    pub call: Call,
    pub flow: Flow,
    pub is_suspend: bool,
    /// The instructions that no mocking library has added.
    pub body: Range<u32>,
    pub(super) receiver_slot: Option<u32>,
    pub ran: Vec<Ran>,
    pub passes: Vec<Pass>,
    /// Why it stops short of the call's end, if it does.
    pub lack: Option<&'static str>,
}

/// One run of an instruction, or what stands for the passes of a loop that were not kept.
#[derive(Default)]
pub(crate) struct Ran {
    pub instruction: u32,
    /// The innermost that it lies in.
    pub pass: Option<usize>,
    /// Those of its step.
    pub values: Vec<Value>,
    pub callees: Callees,
    pub writes: Vec<Written>,
    /// A handler begins with it.
    pub is_handler: bool,
    pub caught: Option<Value>,
    /// It has thrown, or one of the next instructions on its line has.
    pub threw: bool,
    /// It is a call that has suspended this one for a time.
    pub has_suspended: bool,
    pub cut: Option<Cut>,
    /// It ran after this time, and before that event.
    pub since_ns: u64,
    pub until: Moment,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    /// The event's number in its recording.
    pub event: u64,
    pub ns: u64,
}

#[derive(Default)]
pub(crate) struct Callees {
    pub first: Vec<CallId>,
    pub last: Option<CallId>,
    pub count: u64,
}

pub(crate) struct Written {
    pub site: SiteId,
    pub object: Value,
    pub value: Value,
    pub event: u64,
}

pub(crate) struct Cut {
    /// Among the flow's.
    pub of_loop: usize,
    /// Nothing if the tape does not have the loop's end.
    pub passes: Option<u64>,
    /// The last store to each slot, by its instruction.
    pub stores: Vec<(u32, Value)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub of_loop: usize,
    /// From 1.
    pub number: u32,
    pub outer: Option<usize>,
}

impl Callees {
    pub fn add(&mut self, id: CallId) {
        self.first.extend((self.first.len() < MAX_CALLEES).then_some(id));
        (self.last, self.count) = (Some(id), self.count + 1);
    }

    pub fn listed(&self) -> impl Iterator<Item = CallId> {
        self.first.iter().copied().chain(self.last.filter(|last| self.first.last() != Some(last)))
    }
}

impl Path {
    pub fn instruction(&self, ran: usize) -> &Instruction {
        self.instruction_at(self.ran[ran].instruction)
    }

    pub fn instruction_at(&self, index: u32) -> &Instruction {
        &self.flow.instructions[index as usize]
    }

    /// Whether it is a condition or a switch that was written in the source.
    pub fn decides(&self, ran: usize) -> bool {
        matches!(self.operation(ran), Some(Operation::Condition | Operation::Switch))
            && self.is_in_body(ran)
            && !(self.is_suspend && is_machines_choice(&self.flow, self.ran[ran].instruction))
    }

    /// Otherwise a mocking library has added it.
    pub fn is_in_body(&self, ran: usize) -> bool {
        self.body.contains(&self.ran[ran].instruction)
    }

    pub fn uses_local(&self, ran: usize) -> bool {
        matches!(self.operation(ran), Some(Operation::Load | Operation::Store | Operation::Increment))
    }

    /// Nothing for a cut.
    pub fn operation(&self, ran: usize) -> Option<Operation> {
        self.ran[ran].cut.is_none().then(|| self.instruction(ran).operation())
    }

    pub fn member(&self, ran: usize) -> Option<&Member> {
        self.flow.member_of(self.instruction(ran))
    }

    /// That of its step. A result that is only passed on has left its contents to the callee's row.
    pub fn value(&self, ran: usize) -> Option<&Value> {
        self.ran[ran].values.first().filter(|value| **value != Value::Scalar(Scalar::Missing))
    }

    pub fn line(&self, ran: usize) -> u32 {
        self.instruction(ran).line
    }

    /// Of the local that a load or a store names. Without a table of variables it is the slot's number, as in the JVM's messages.
    pub fn name_of_local(&self, instruction: &Instruction) -> String {
        match self.flow.variable_of(instruction) {
            Some(variable) => variable.name.clone(),
            None if self.receiver_slot == Some(instruction.slot) => "this".to_owned(),
            None => format!("<local{}>", instruction.slot),
        }
    }

    /// The numbers of the passes that it lies in, the outermost first.
    pub fn iterations(&self, ran: usize) -> Vec<u32> {
        let passes = std::iter::successors(self.ran[ran].pass, |&pass| self.passes[pass].outer);
        let mut numbers: Vec<_> = passes.map(|pass| self.passes[pass].number).collect();
        numbers.reverse();
        numbers
    }

    /// The run that has pushed an operand. Nothing for a handler's exception, and for one in passes that were not kept.
    pub fn source(&self, ran: usize, operand: usize) -> Option<usize> {
        let sources = &self.instruction(ran).operands.get(operand)?.sources;
        let is_it = |earlier: &Ran| match &earlier.cut {
            Some(cut) => sources.iter().any(|source| self.flow.loops[cut.of_loop].instructions().contains(source)),
            None => sources.contains(&earlier.instruction),
        };
        self.ran[..ran].iter().rposition(is_it).filter(|&source| self.ran[source].cut.is_none())
    }
}
