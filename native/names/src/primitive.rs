//! Java's eight primitive types.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Primitive; 8] =
        [Self::Boolean, Self::Byte, Self::Short, Self::Char, Self::Int, Self::Long, Self::Float, Self::Double];

    pub fn of_descriptor(descriptor: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.descriptor() == descriptor)
    }

    pub fn descriptor(self) -> &'static str {
        ["Z", "B", "S", "C", "I", "J", "F", "D"][self as usize]
    }

    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "short", "char", "int", "long", "float", "double"][self as usize]
    }

    /// In bytes.
    pub fn size(self) -> usize {
        [1, 1, 2, 2, 4, 8, 4, 8][self as usize]
    }
}
