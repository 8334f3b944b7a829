//! What the weaver's analysis says of a method's code, and the tape's tables that are made of that.

use calltape_format::definition::{Flow, Instruction, Loop, Member, Operand, Operation, Variable};
use calltape_names::Unboxed;

use crate::input::Input;
use crate::kotlin::{Local, SourceMap};
use crate::wire::{Few, JavaField, Wire, record};

record! {
    pub struct FlowFacts as "Flow" {
        /// Why the method has no steps, and none of the rest.
        pub lack: String,
        pub instructions: Vec<InstructionFacts>,
        pub variables: Vec<VariableFacts>,
        pub members: Vec<MemberFacts>,
        pub loops: Vec<LoopFacts>
    }
}

record! {
    pub struct InstructionFacts as "Instruction" {
        pub opcode: u8,
        pub line: u16,
        pub operands: Few<Few<u16>>,
        pub targets: Few<u16>,
        pub slot: u16,
        /// One more than the index of its variable or its member, or zero.
        pub named: u16,
        pub has_value: bool
    }
}

record! {
    pub struct VariableFacts as "Variable" {
        pub name: String,
        pub descriptor: String,
        pub slot: u16,
        pub start: u16,
        pub end: u16
    }
}

record! {
    /// For a constant text that may be a key, the name is that text.
    pub struct MemberFacts as "Member" {
        pub owner: String,
        pub name: String,
        pub descriptor: String
    }
}

record! {
    pub struct LoopFacts as "Loop" {
        pub first: u16,
        pub last: u16,
        /// How many loops lie around it.
        pub level: u16,
        /// The slots from this one on hold nothing from one pass to the next.
        pub carried_slots: u16
    }
}

/// A flow, and what only the recorder may know of it.
#[derive(Default)]
pub struct MethodFlow {
    pub flow: Flow,
    pub lack: String,
    /// The constants that may be keys, each with its instruction.
    pub keys: Vec<(usize, String)>,
    /// For each variable: its name in the class file, which may tell a secret's type, and what Kotlin declares it as.
    pub declared: Vec<(String, Option<Unboxed>)>,
}

impl FlowFacts {
    pub fn java_classes() -> [(&'static str, Vec<JavaField>); 5] {
        [
            FlowFacts::java_class(),
            InstructionFacts::java_class(),
            VariableFacts::java_class(),
            MemberFacts::java_class(),
            LoopFacts::java_class(),
        ]
    }
}

impl MethodFlow {
    /// Takes [`crate::SiteFacts::flow`].
    pub fn parse(bytes: &[u8], source_map: &SourceMap) -> Option<Self> {
        let FlowFacts { lack, instructions, variables, members, loops } = FlowFacts::read(&mut Input(bytes))?;
        let mut parsed = MethodFlow { lack, ..MethodFlow::default() };
        variables.into_iter().for_each(|variable| parsed.add_variable(variable));
        let mut member_indexes = vec![None; members.len()];
        for facts in instructions {
            let named = usize::from(facts.named).checked_sub(1);
            let mut instruction = instruction(facts, source_map);
            match (instruction.operation(), named) {
                (_, None) => {}
                (Operation::Load | Operation::Store | Operation::Increment, Some(index)) => {
                    instruction.variable = Some(index as u32);
                }
                (Operation::Constant, Some(index)) => {
                    parsed.keys.push((parsed.flow.instructions.len(), members.get(index)?.name.clone()));
                }
                (_, Some(index)) => {
                    let member = members.get(index)?;
                    instruction.member = Some(*member_indexes[index].get_or_insert_with(|| parsed.add_member(member)));
                }
            }
            parsed.flow.instructions.push(instruction);
        }
        parsed.flow.loops = loops.iter().map(|it| Loop { first: it.first.into(), last: it.last.into() }).collect();
        Some(parsed)
    }

    fn add_variable(&mut self, VariableFacts { name, descriptor, slot, start, end }: VariableFacts) {
        let local = Local::parse(&name);
        let unboxed = local.as_ref().and_then(|local| local.held_as(&descriptor));
        // Kotlin marks the variables of an inlined function, once for each level.
        let shown = local.as_ref().map_or(&name, |local| &local.name).trim_end_matches("$iv").to_owned();
        let (slot, start, end) = (slot.into(), start.into(), end.into());
        self.flow.variables.push(Variable { name: shown, descriptor, slot, start, end });
        self.declared.push((name, unboxed));
    }

    fn add_member(&mut self, MemberFacts { owner, name, descriptor }: &MemberFacts) -> u32 {
        let (class, name, descriptor) = (owner.replace('/', "."), name.clone(), descriptor.clone());
        self.flow.members.push(Member { class, name, descriptor });
        self.flow.members.len() as u32 - 1
    }
}

fn instruction(facts: InstructionFacts, source_map: &SourceMap) -> Instruction {
    let widen = |indexes: Few<u16>| indexes.0.into_iter().map(u32::from).collect();
    let (line, inlined_from) = source_map.place(facts.line.into());
    Instruction {
        opcode: facts.opcode.into(),
        line,
        operands: facts.operands.0.into_iter().map(|sources| Operand { sources: widen(sources) }).collect(),
        targets: widen(facts.targets),
        slot: facts.slot.into(),
        has_value: facts.has_value,
        inlined_from: inlined_from.map(Box::new),
        ..Instruction::default()
    }
}
