//! Which classes are woven and how, and what the Java weaver says of each. The agent and `calltape weave` share it, so
//! it knows no JNI.

mod callback_hooks;
mod choice;
mod class_file;
mod classes;
mod flow;
mod frameworks;
mod generated;
mod groovy;
mod hooks;
mod input;
mod kotlin;
mod kotlin_types;
mod members;
mod method_names;
mod mocks;
mod server_hooks;
mod site;
mod stream_hooks;
pub mod tables;
mod task_hooks;
mod test_hooks;
mod weaving;
mod wire;

pub use choice::Choice;
pub use class_file::{ClassFile, RunningCode};
pub use classes::{Classes, is_never_woven};
pub use flow::{FlowFacts, MethodFlow};
pub use frameworks::{asserts, is_language_runtime, is_proxy_of_machinery, sets_up};
pub use generated::is_generated;
pub use hooks::{hooks, hooks_by_content};
pub use members::Members;
pub use method_names::likely_source_name;
pub use mocks::is_mocked;
pub use server_hooks::Server;
pub use site::{Operation, Operator, PackedFacts, SiteFacts, SiteKind};
pub use task_hooks::{Given, Runner};
pub use weaving::{Report, Weaving, WovenClass};
pub use wire::JavaField;
