//! What `calltape weave` leaves for the runtime, which has no JVMTI to ask.

use prost::Message;

/// Where the runtime looks for it on the class path.
pub const RESOURCE: &str = "META-INF/calltape/tables";
/// Marks a directory that the option `collect` has filled. It has a line with the name of each own class.
pub const COLLECTED: &str = "META-INF/calltape/collected";
/// The probe of classes that are woven ahead of time.
pub const PROBE: &str = "dev/calltape/runtime/CalltapeProbe";
/// The ids before it are those of the calls that no method stands behind.
pub const FIRST_ID: u32 = 6;
/// Set in a method's id, since any may be a start method.
pub const MAY_START: u32 = 1 << 31;

#[derive(Clone, PartialEq, Message)]
pub struct Tables {
    /// Of Calltape. The runtime must have the same.
    #[prost(string, tag = "1")]
    pub version: String,
    /// Those that `weave` was given, each as `NAME=VALUE`. They are the runtime's defaults.
    #[prost(string, repeated, tag = "2")]
    pub options: Vec<String>,
    /// Their sites have consecutive ids, from [`FIRST_ID`] on.
    #[prost(message, repeated, tag = "3")]
    pub classes: Vec<ClassTable>,
    #[prost(string, tag = "4")]
    pub main_class: String,
    /// A line for each class that could not be woven.
    #[prost(string, repeated, tag = "5")]
    pub losses: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ClassTable {
    /// As `Class.getName` gives it. A multi-release jar has several classes of one name.
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bool, tag = "2")]
    pub is_own: bool,
    /// What [`crate::Weaving::parse_facts`] reads, or nothing for a class that is not woven.
    #[prost(bytes, tag = "3")]
    pub weaving: Vec<u8>,
    /// Those that it declares, in their order.
    #[prost(message, repeated, tag = "4")]
    pub fields: Vec<FieldTable>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FieldTable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub descriptor: String,
    #[prost(int32, tag = "3")]
    pub modifiers: i32,
}

impl Tables {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        Self::decode(bytes).ok()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }
}
