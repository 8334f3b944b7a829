//! The part of Kotlin's `metadata.proto` and `jvm_metadata.proto` that is needed. Each name is an index into the strings
//! of `d2`.

use prost::Message;

const KIND_OF_CLASS: u32 = 1;
const KIND_OF_FILE: u32 = 2;
const KIND_OF_PART_OF_FILES: u32 = 5;

#[derive(Message)]
pub struct Class {
    #[prost(uint32, tag = "1")]
    flags: u32,
    #[prost(message, repeated, tag = "8")]
    pub constructors: Vec<Constructor>,
    #[prost(message, repeated, tag = "9")]
    pub functions: Vec<Function>,
    #[prost(message, repeated, tag = "10")]
    pub properties: Vec<Property>,
    /// Only a value class has one.
    #[prost(uint32, optional, tag = "17")]
    pub wrapped_property: Option<u32>,
}

#[derive(Message)]
struct Package {
    #[prost(message, repeated, tag = "3")]
    functions: Vec<Function>,
    #[prost(message, repeated, tag = "4")]
    properties: Vec<Property>,
}

#[derive(Message)]
pub struct Constructor {
    #[prost(message, repeated, tag = "2")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "100")]
    pub jvm: Option<JvmMember>,
}

#[derive(Message)]
pub struct Function {
    #[prost(uint32, tag = "2")]
    pub name: u32,
    #[prost(message, optional, tag = "3")]
    pub result: Option<Type>,
    #[prost(message, optional, tag = "5")]
    pub receiver: Option<Type>,
    #[prost(message, repeated, tag = "6")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "100")]
    pub jvm: Option<JvmMember>,
}

#[derive(Message)]
pub struct Property {
    #[prost(uint32, tag = "2")]
    pub name: u32,
    #[prost(message, optional, tag = "3")]
    pub value: Option<Type>,
    #[prost(message, optional, tag = "5")]
    pub receiver: Option<Type>,
    #[prost(message, optional, tag = "100")]
    pub jvm: Option<JvmProperty>,
}

#[derive(Message)]
pub struct Parameter {
    #[prost(message, optional, tag = "3")]
    pub value: Option<Type>,
}

#[derive(Clone, Copy, Message)]
pub struct Type {
    #[prost(uint32, optional, tag = "6")]
    pub class: Option<u32>,
}

#[derive(Clone, Copy, Message)]
pub struct JvmProperty {
    #[prost(message, optional, tag = "1")]
    pub field: Option<JvmMember>,
    #[prost(message, optional, tag = "3")]
    pub getter: Option<JvmMember>,
    #[prost(message, optional, tag = "4")]
    pub setter: Option<JvmMember>,
}

/// Either is left out if it follows from the declaration. The descriptor never does where a value is unboxed.
#[derive(Clone, Copy, Message)]
pub struct JvmMember {
    #[prost(uint32, optional, tag = "1")]
    pub name: Option<u32>,
    #[prost(uint32, optional, tag = "2")]
    pub descriptor: Option<u32>,
}

impl Class {
    /// Takes `k` and `d1`. What a file declares is given as a class's members.
    pub fn parse(kind: u32, data: &[String]) -> Option<Self> {
        // After a NUL, each character stands for a byte.
        let bytes = data.iter().flat_map(|part| part.chars()).map(|character| u8::try_from(character).ok());
        let bytes = bytes.collect::<Option<Vec<u8>>>()?;
        let mut rest = bytes.strip_prefix(&[0])?;
        // These say how to make class names of the strings. The few that matter here are plain descriptors.
        let length_of_string_rules = prost::decode_length_delimiter(&mut rest).ok()?;
        let message = rest.get(length_of_string_rules..)?;
        match kind {
            KIND_OF_CLASS => Class::decode(message).ok(),
            KIND_OF_FILE | KIND_OF_PART_OF_FILES => {
                let Package { functions, properties } = Package::decode(message).ok()?;
                Some(Class { functions, properties, ..Class::default() })
            }
            _ => None,
        }
    }

    pub fn is_companion(&self) -> bool {
        const COMPANION_OBJECT: u32 = 6;
        (self.flags >> 6) & 0b111 == COMPANION_OBJECT
    }
}
