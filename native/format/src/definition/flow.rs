//! The tables of a method whose lines are recorded. They have no constant of the code, since that may be a secret.

use std::ops::RangeInclusive;

use prost::Message;

use super::code::{Frame, Method};

/// An instruction is named by its index.
#[derive(Clone, PartialEq, Message)]
pub struct Flow {
    #[prost(message, repeated, tag = "1")]
    pub instructions: Vec<Instruction>,
    /// Empty if the class was compiled without their table.
    #[prost(message, repeated, tag = "2")]
    pub variables: Vec<Variable>,
    #[prost(message, repeated, tag = "3")]
    pub members: Vec<Member>,
    /// In the order of their starts. Two of them are apart, or one holds the other.
    #[prost(message, repeated, tag = "4")]
    pub loops: Vec<Loop>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Instruction {
    /// The JVM's. Short and wide forms, such as `iload_0` and `ldc_w`, have that of the plain one.
    #[prost(uint32, tag = "1")]
    pub opcode: u32,
    /// In the method's source file, or zero. For inlined code it is the line of the call.
    #[prost(uint32, tag = "2")]
    pub line: u32,
    /// What it takes from the stack, the deepest first.
    #[prost(message, repeated, tag = "3")]
    pub operands: Vec<Operand>,
    /// Of a jump or a switch.
    #[prost(uint32, repeated, tag = "4")]
    pub targets: Vec<u32>,
    /// Of a load, a store or an increment.
    #[prost(uint32, tag = "5")]
    pub slot: u32,
    /// The index of the one in that slot, if it has a name.
    #[prost(uint32, optional, tag = "6")]
    pub variable: Option<u32>,
    /// The index of the field or the method that it names.
    #[prost(uint32, optional, tag = "7")]
    pub member: Option<u32>,
    /// It leaves a step with a value.
    #[prost(bool, tag = "8")]
    pub has_value: bool,
    /// Where Kotlin's compiler took it from. The method is not known.
    #[prost(message, optional, boxed, tag = "9")]
    pub inlined_from: Option<Box<Frame>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Operand {
    /// The instructions that may have pushed it; `dup` and its kin are looked through. The one of them that ran last did.
    /// A handler's exception has none.
    #[prost(uint32, repeated, tag = "1")]
    pub sources: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Variable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub descriptor: String,
    #[prost(uint32, tag = "3")]
    pub slot: u32,
    /// It is in scope from this instruction on, and before the next. One variable of the source may have several entries.
    #[prost(uint32, tag = "4")]
    pub start: u32,
    #[prost(uint32, tag = "5")]
    pub end: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Member {
    /// As the code names it, with dots. For `invokedynamic` it is the class that links the call.
    #[prost(string, tag = "1")]
    pub class: String,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(string, tag = "3")]
    pub descriptor: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct Loop {
    /// Each pass begins here.
    #[prost(uint32, tag = "1")]
    pub first: u32,
    #[prost(uint32, tag = "2")]
    pub last: u32,
}

impl Loop {
    pub fn instructions(&self) -> RangeInclusive<u32> {
        self.first..=self.last
    }
}

impl Flow {
    pub fn variable_of(&self, instruction: &Instruction) -> Option<&Variable> {
        self.variables.get(instruction.variable? as usize)
    }

    pub fn member_of(&self, instruction: &Instruction) -> Option<&Member> {
        self.members.get(instruction.member? as usize)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }
}

impl Method {
    /// It is decoded anew each time. Nothing if its lines are not recorded.
    pub fn flow(&self) -> Option<Flow> {
        Flow::decode(&*self.flow).ok().filter(|flow| !flow.instructions.is_empty())
    }
}
