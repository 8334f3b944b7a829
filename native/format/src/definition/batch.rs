//! Definitions of any kinds, as they travel.

use prost::Message;

use super::code::{Method, Mock, Site, Stack, Type};
use super::note::Note;
use super::process::Process;
use super::request::Request;
use super::served::Served;
use super::span::{SetUp, Span};
use super::verdicts::Verdicts;

/// The body of a definitions chunk.
#[derive(Clone, PartialEq, Message)]
pub struct Batch {
    #[prost(message, optional, tag = "1")]
    pub process: Option<Process>,
    #[prost(message, repeated, tag = "2")]
    pub methods: Vec<Method>,
    #[prost(message, repeated, tag = "3")]
    pub types: Vec<Type>,
    #[prost(message, repeated, tag = "4")]
    pub sites: Vec<Site>,
    #[prost(message, repeated, tag = "5")]
    pub stacks: Vec<Stack>,
    #[prost(message, repeated, tag = "6")]
    pub notes: Vec<Note>,
    #[prost(message, repeated, tag = "7")]
    pub spans: Vec<Span>,
    #[prost(message, repeated, tag = "8")]
    pub verdicts: Vec<Verdicts>,
    #[prost(message, repeated, tag = "9")]
    pub requests: Vec<Request>,
    #[prost(message, repeated, tag = "10")]
    pub set_ups: Vec<SetUp>,
    #[prost(message, repeated, tag = "11")]
    pub mocks: Vec<Mock>,
    #[prost(message, repeated, tag = "12")]
    pub served: Vec<Served>,
}

impl Batch {
    /// Such bytes, joined, are one batch again.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }
}

macro_rules! batch_of_one {
    ($($definition:ident => $field:ident),*) => {$(
        impl From<$definition> for Batch {
            fn from(definition: $definition) -> Self {
                Batch { $field: vec![definition], ..Batch::default() }
            }
        }
    )*};
}
batch_of_one!(Method => methods, Type => types, Site => sites, Stack => stacks, Note => notes);
batch_of_one!(Span => spans, Request => requests, SetUp => set_ups, Verdicts => verdicts, Mock => mocks, Served => served);

impl From<Process> for Batch {
    fn from(process: Process) -> Self {
        Batch { process: Some(process), ..Batch::default() }
    }
}
