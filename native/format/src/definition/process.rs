//! Where a tape comes from.

use prost::Message;

/// The recorded JVM. Its command line and environment are left out: they hold secrets.
#[derive(Clone, PartialEq, Message)]
pub struct Process {
    #[prost(uint32, tag = "1")]
    pub pid: u32,
    #[prost(string, tag = "2")]
    pub main_class: String,
    #[prost(string, tag = "3")]
    pub java_version: String,
    #[prost(string, tag = "4")]
    pub agent_version: String,
    #[prost(int64, tag = "5")]
    pub started_unix_ns: i64,
    /// The options that were set, each as `NAME=VALUE`.
    #[prost(string, repeated, tag = "6")]
    pub options: Vec<String>,
    /// Event times are all zero.
    #[prost(bool, tag = "7")]
    pub untimed: bool,
    /// The entries of the class path and the module path, absolute. Sources and classes are looked for there.
    #[prost(string, repeated, tag = "8")]
    pub class_path: Vec<String>,
    /// By `calltape weave`, with no agent.
    #[prost(bool, tag = "9")]
    pub is_woven_ahead: bool,
    #[prost(bool, tag = "10")]
    pub is_native_image: bool,
    /// Calls have their receivers, and types their supertypes.
    #[prost(bool, tag = "11")]
    pub has_lineages: bool,
}
