//! The values that steps hold, as `find` and `object` name them: stores, and what the JDK has returned.

use calltape_format::definition::{Definitions, Flow, Instruction, Operation};
use calltape_format::value::Value;
use calltape_format::{Step, StepKind};
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::render::{Detail, Renderer};
use crate::text::{printable, simple_name};
use crate::tree::definitions::method;

#[derive(Serialize, TS)]
pub struct Local {
    /// Of the local, or of the array whose element was set. A result has none.
    pub name: Option<String>,
    pub line: Option<u32>,
    /// Such as `total = 7`, `prices[1] = 7` or `Map.get("tea") → 7`.
    pub text: String,
}

impl Local {
    /// Takes a step's instruction and values.
    pub(super) fn of(
        flow: &Flow,
        instruction: &Instruction,
        values: &[Value],
        (renderer, detail): (Renderer<'_>, Detail),
    ) -> Option<Self> {
        let (value, beside) = values.split_first()?;
        let (name, value) = (name_of(flow, instruction).map(printable), renderer.text(value, detail));
        let brief = |value: &Value| renderer.text(value, Detail::Brief);
        let text = match (instruction.operation(), beside, &name) {
            (Operation::Call, key, _) => {
                let (callee, key) = (flow.member_of(instruction)?, key.first().map(brief));
                let lacks_arguments = key.is_none() && !callee.descriptor.starts_with("()");
                let arguments = if lacks_arguments { "…".to_owned() } else { key.unwrap_or_default() };
                format!("{}.{}({arguments}) → {value}", simple_name(&callee.class), printable(&callee.name))
            }
            (Operation::StoreElement, [_, index], Some(name)) => format!("{name}[{}] = {value}", brief(index)),
            (Operation::StoreElement, [array, index], None) => format!("{}[{}] = {value}", brief(array), brief(index)),
            (_, _, Some(name)) => format!("{name} = {value}"),
            (_, _, None) => format!("local #{} = {value}", instruction.slot),
        };
        Some(Local { name: name.map(String::from), line: Some(instruction.line).filter(|&line| line != 0), text })
    }
}

pub(super) fn has_value(step: Step) -> bool {
    matches!(step.kind, StepKind::Value | StepKind::LeftWith)
}

/// See [`Local::name`].
pub(super) fn name_of<'a>(flow: &'a Flow, instruction: &Instruction) -> Option<&'a str> {
    if instruction.operation() != Operation::StoreElement {
        return flow.variable_of(instruction).map(|variable| variable.name.as_str());
    }
    let [source] = instruction.operands.first()?.sources[..] else { return None };
    let array = flow.instructions.get(source as usize)?;
    match array.operation() {
        Operation::GetField => flow.member_of(array).map(|field| field.name.as_str()),
        _ => flow.variable_of(array).map(|variable| variable.name.as_str()),
    }
}

/// Something worked out for each instruction of a method, when a scan first asks for one.
#[derive(Default)]
pub(super) struct InstructionTable<T>(FxHashMap<u32, Box<[T]>>);

impl<T: Copy> InstructionTable<T> {
    pub fn get(
        &mut self,
        definitions: &Definitions,
        (id, step): (u32, Step),
        work_out: impl Fn(&Flow, &Instruction) -> T,
    ) -> Option<T> {
        let all = self.0.entry(id).or_insert_with(|| {
            let flow = method(definitions, id).flow().unwrap_or_default();
            flow.instructions.iter().map(|instruction| work_out(&flow, instruction)).collect()
        });
        all.get(usize::from(step.instruction)).copied()
    }
}
