//! What an instruction does, by the ranges of the JVM's opcodes.

use super::flow::{Flow, Instruction, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Null,
    Constant,
    Load,
    Store,
    Increment,
    /// Operands: the array and the index.
    LoadElement,
    /// Operands: the array, the index and the value.
    StoreElement,
    /// Arithmetic, a conversion, a comparison or `instanceof`.
    Compute,
    Cast,
    Length,
    Condition,
    Jump,
    Switch,
    Return,
    Throw,
    /// Operands: the object, unless the field is static.
    GetField,
    /// The same, and the value.
    PutField,
    /// Operands: the receiver, if it has one, and the arguments.
    Call,
    /// Of a lambda's maker, a concatenation or the like.
    DynamicCall,
    New,
    NewArray,
    Lock,
    /// It does no more than move what is on the stack.
    Shuffle,
}

impl Instruction {
    pub fn operation(&self) -> Operation {
        use Operation::*;
        match self.opcode {
            1 => Null,
            2..=20 => Constant,
            21..=25 => Load,
            46..=53 => LoadElement,
            54..=58 => Store,
            79..=86 => StoreElement,
            132 => Increment,
            96..=152 | 193 => Compute,
            153..=166 | 198 | 199 => Condition,
            167 => Jump,
            170 | 171 => Switch,
            172..=177 => Return,
            178 | 180 => GetField,
            179 | 181 => PutField,
            182..=185 => Call,
            186 => DynamicCall,
            187 => New,
            188 | 189 | 197 => NewArray,
            190 => Length,
            191 => Throw,
            192 => Cast,
            194 | 195 => Lock,
            _ => Shuffle,
        }
    }

    /// Whether it computes no more than an order or a truth.
    pub fn compares(&self) -> bool {
        matches!(self.opcode, 148..=152 | 193)
    }

    /// Whether it makes a byte or a character of an `int`.
    pub fn narrows(&self) -> bool {
        matches!(self.opcode, 145 | 146)
    }

    /// Whether it fails on a zero.
    pub fn divides(&self) -> bool {
        matches!(self.opcode, 108 | 109 | 112 | 113)
    }

    /// Whether it takes whole numbers, and gives another result if they are read as unsigned.
    pub fn heeds_sign(&self) -> bool {
        self.divides()
            || matches!(self.opcode, 116 | 117 | 122 | 123 | 134 | 135 | 137 | 138 | 148 | 155..=158 | 161..=164)
    }

    /// Whether the first operand of this call or access to a field is an object that it is made on.
    pub fn has_receiver(&self) -> bool {
        matches!(self.opcode, 180..=183 | 185)
    }

    /// The descriptor of what it loads or stores, as far as the opcode tells. That for bytes serves booleans too.
    pub fn moved_type(&self) -> Option<&'static str> {
        const TYPES: [&str; 8] = ["I", "J", "F", "D", "Ljava/lang/Object;", "B", "C", "S"];
        let first = match self.operation() {
            Operation::Load => 21,
            Operation::LoadElement => 46,
            Operation::Store => 54,
            Operation::StoreElement => 79,
            Operation::Increment => self.opcode,
            _ => return None,
        };
        Some(TYPES[(self.opcode - first) as usize])
    }
}

impl Flow {
    /// Whether that instruction makes a `long` of an `int`, and no mask follows that clears the sign.
    pub fn widens_with_sign(&self, at: usize) -> bool {
        let opcode = |at: usize| self.instructions.get(at).map(|it| it.opcode);
        opcode(at) == Some(133) && opcode(at + 2) != Some(127)
    }
}

impl Member {
    /// As the code names it. A call of an interface of the JDK's may yet reach woven code.
    pub fn is_jdks(&self) -> bool {
        ["java.", "javax.", "jdk.", "["].iter().any(|start| self.class.starts_with(start))
    }

    /// Whether it is a method that boxes a primitive, or unboxes one.
    pub fn boxes(&self) -> bool {
        const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short"];
        let takes_primitive = self.descriptor.find(')') == Some(2);
        self.class.strip_prefix("java.lang.").is_some_and(|class| BOXES.contains(&class))
            && (self.name == "valueOf" && takes_primitive || self.name.ends_with("Value"))
    }
}
