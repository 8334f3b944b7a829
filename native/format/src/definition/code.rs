//! The methods, types and places that events name by number.

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct Method {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// As `Class.getName` gives it.
    #[prost(string, tag = "2")]
    pub class: String,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub descriptor: String,
    #[prost(bool, tag = "5")]
    pub is_static: bool,
    /// Declared by one of the user's own classes.
    #[prost(bool, tag = "6")]
    pub own: bool,
    /// One for each parameter, empty where the class file has none.
    #[prost(string, repeated, tag = "7")]
    pub parameter_names: Vec<String>,
    /// How many leading parameters of a lambda body are values that it captured.
    #[prost(uint32, tag = "8")]
    pub captured: u32,
    #[prost(string, tag = "9")]
    pub source_file: String,
    #[prost(uint32, tag = "10")]
    pub line: u32,
    /// Kotlin's `suspend`. Its last parameter, the continuation, is not recorded.
    #[prost(bool, tag = "11")]
    pub is_suspend: bool,
    /// If `exclude-methods` leaves its calls out: its class, and that one's supertypes.
    #[prost(string, repeated, tag = "12")]
    pub excluded_as: Vec<String>,
    /// An encoded [`super::Flow`], if its lines are recorded. Few readers need it, so they decode it when they do.
    #[prost(bytes, tag = "13")]
    pub flow: Vec<u8>,
    /// Why it has none, although `record-lines` covers its class.
    #[prost(string, tag = "14")]
    pub lacks_lines: String,
}

impl Method {
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    /// Whether the entry's first value is the receiver.
    pub fn enters_with_receiver(&self) -> bool {
        !self.is_static && !self.is_constructor()
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Type {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// As `Class.getTypeName` gives it, without a hidden class's address.
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(bool, tag = "3")]
    pub own: bool,
    /// Names the parts of a value of shape `Fields`.
    #[prost(string, repeated, tag = "4")]
    pub field_names: Vec<String>,
    /// If it has recorded fields: what it extends, the nearest first, without `Object`.
    #[prost(string, repeated, tag = "5")]
    pub superclasses: Vec<String>,
    /// The class that declares each of `field_names`. Empty if it has no `superclasses`.
    #[prost(string, repeated, tag = "6")]
    pub field_classes: Vec<String>,
    /// All that it extends or implements, without `Object`: the classes, the nearest first, and then the interfaces.
    #[prost(string, repeated, tag = "7")]
    pub supertypes: Vec<String>,
    /// The methods that it declares have no rows.
    #[prost(bool, tag = "8")]
    pub is_unwoven: bool,
    /// The static fields in it and its superclasses that hide another, each as its class, a dot and its name.
    #[prost(string, repeated, tag = "9")]
    pub hiding_statics: Vec<String>,
    /// For the class of a proxy or a mock: the type that the program knows its objects by.
    #[prost(string, tag = "10")]
    pub stands_for: String,
    #[prost(bool, tag = "11")]
    pub is_mock: bool,
    /// An exception that makes its message of its fields.
    #[prost(bool, tag = "12")]
    pub composes_message: bool,
    /// Those of `field_names` whose writes are not recorded.
    #[prost(string, repeated, tag = "13")]
    pub unwatched_fields: Vec<String>,
}

/// An object that a mocking library has made. Its class may be the very one that it mocks.
#[derive(Clone, PartialEq, Message)]
pub struct Mock {
    #[prost(uint32, tag = "1")]
    pub type_id: u32,
    #[prost(fixed32, tag = "2")]
    pub identity: u32,
    /// It runs its real code, on real fields.
    #[prost(bool, tag = "3")]
    pub is_spy: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Site {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(message, optional, tag = "2")]
    pub place: Option<Frame>,
    /// For a write: the class that declares the field.
    #[prost(string, tag = "3")]
    pub field_class: String,
    #[prost(string, tag = "4")]
    pub field_name: String,
    /// The write went through `java.lang.reflect.Field`.
    #[prost(bool, tag = "5")]
    pub reflective: bool,
    /// For a static field that the code names by a subclass: that, and its superclasses below `field_class`.
    #[prost(string, repeated, tag = "6")]
    pub heirs: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Stack {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// The start method's callers, nearest first.
    #[prost(message, repeated, tag = "2")]
    pub frames: Vec<Frame>,
    #[prost(bool, tag = "3")]
    pub truncated: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Frame {
    #[prost(string, tag = "1")]
    pub class: String,
    #[prost(string, tag = "2")]
    pub method: String,
    #[prost(string, tag = "3")]
    pub source_file: String,
    /// Zero where unknown.
    #[prost(uint32, tag = "4")]
    pub line: u32,
}

impl std::fmt::Display for Frame {
    /// As in a Java stack trace.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.class, self.method)?;
        match (self.source_file.as_str(), self.line) {
            ("", _) => Ok(()),
            (file, 0) => write!(f, "({file})"),
            (file, line) => write!(f, "({file}:{line})"),
        }
    }
}
