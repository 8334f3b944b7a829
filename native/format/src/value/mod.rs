//! Recorded values, as readers see them. [`ValueWriter`] writes them without building one.

mod read;
mod recipe;
pub(crate) mod tag;
mod write;

pub(crate) use read::{read_reference, read_value, skip_value};
pub use recipe::Recipe;
pub use write::{Open, ValueWriter};

use calltape_names::Unboxed;

use crate::TypeId;

/// Values nest no deeper, so no tape can exhaust a reader's stack.
pub const MAX_NESTING: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    Text(Text),
    /// The start of a `byte[]` or `ByteBuffer`.
    Bytes(Vec<u8>),
    Object(Object),
    /// Of a kind that a later version added.
    Unknown,
}

/// A value that fits a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Null,
    /// Withheld as a secret.
    Redacted,
    /// Not captured.
    Missing,
    Boolean(bool),
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// With the primitive's bits, not extended by its sign.
    Unboxed(Unboxed, u64),
    /// An object known by type and identity alone.
    Reference(Reference),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub type_id: TypeId,
    /// `System.identityHashCode`, or zero where none was taken. A hint: two objects may share one.
    pub identity: u32,
}

/// The start of a Java string. It is kept as UTF-16, which can hold lone surrogates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub units: Vec<u16>,
    /// The length of the whole string.
    pub length: u64,
}

impl Text {
    pub fn is_truncated(&self) -> bool {
        (self.units.len() as u64) < self.length
    }

    pub fn to_string_lossy(&self) -> String {
        String::from_utf16_lossy(&self.units)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let units: Vec<u16> = text.encode_utf16().collect();
        Text { length: units.len() as u64, units }
    }
}

/// An object with what was in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub reference: Reference,
    pub shape: Shape,
    pub size: Size,
    pub parts: Vec<Value>,
}

/// How many items an object held, however few of them were recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Exactly(u64),
    /// The collection keeps no count, and was not walked to its end.
    AtLeast(u64),
}

impl Size {
    /// For the shapes that have no items.
    pub const NONE: Size = Size::Exactly(0);
}

/// Says what an object's parts mean. A reader shows a shape that it does not know as type and identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub u8);

impl Shape {
    /// One part: the primitive, or the text or number of a JSON tree's leaf.
    pub const BOXED: Shape = Shape(1);
    /// One part: the constant's name.
    pub const ENUM: Shape = Shape(2);
    /// One part: the class's name.
    pub const CLASS: Shape = Shape(3);
    /// One part: the text that people write for it, such as `12.50` or `2024-02-29`.
    pub const LITERAL: Shape = Shape(4);
    /// What an `Optional`, atomic, string builder, tuple or proxy holds; or bytes as text, without the secrets in them.
    pub const HOLDER: Shape = Shape(5);
    /// The first items of an array or collection. For bytes and characters, one part holds them all.
    pub const ITEMS: Shape = Shape(6);
    /// The first entries of a map: key, value, key, value.
    pub const ENTRIES: Shape = Shape(7);
    /// One part for each of the type's `field_names`.
    pub const FIELDS: Shape = Shape(8);
    /// The parts of [`ExceptionParts`], in its order. The size counts the suppressed exceptions.
    pub const EXCEPTION: Shape = Shape(9);
    /// One part: what the object's own `toString` gave.
    pub const PRINTED: Shape = Shape(10);
}

/// The parts of an exception. Each single part is null where there is none.
pub struct ExceptionParts<'a> {
    pub message: &'a Value,
    /// The top frame of its stack trace.
    pub thrown_at: &'a Value,
    /// Where that frame is the JDK's: the nearest one that is not.
    pub called_from: &'a Value,
    /// The same object in shape `FIELDS`.
    pub fields: &'a Value,
    pub cause: &'a Value,
    pub suppressed: &'a [Value],
}

impl ExceptionParts<'_> {
    /// Whether its cause or a suppressed exception lay too deep, and has only its identity.
    pub fn is_cut(&self) -> bool {
        self.suppressed.iter().chain([self.cause]).any(|it| matches!(it, Value::Scalar(Scalar::Reference(_))))
    }
}

impl Object {
    pub fn as_exception(&self) -> Option<ExceptionParts<'_>> {
        match (self.shape, self.parts.as_slice()) {
            (Shape::EXCEPTION, [message, thrown_at, called_from, fields, cause, suppressed @ ..]) => {
                Some(ExceptionParts { message, thrown_at, called_from, fields, cause, suppressed })
            }
            _ => None,
        }
    }
}

impl Value {
    pub fn reference(&self) -> Option<Reference> {
        match self {
            Value::Scalar(Scalar::Reference(reference)) | Value::Object(Object { reference, .. }) => Some(*reference),
            _ => None,
        }
    }
}
