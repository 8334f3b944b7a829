//! Which classes are woven and how, and what the Java weaver says of each. The agent and `calltape weave` share it, so
//! it knows no JNI.

mod choice;
mod class_file;
mod classes;
mod frameworks;
mod hooks;
mod input;
mod mocks;
pub mod tables;
mod test_hooks;
mod weaving;
mod wire;

pub use choice::Choice;
pub use class_file::{ClassFile, RunningCode};
pub use classes::{Classes, is_generated, is_never_woven};
pub use frameworks::{asserts, is_language_runtime, is_proxy_of_machinery, sets_up};
pub use hooks::{hooks, hooks_by_content};
pub use mocks::is_mocked;
pub use weaving::{Operation, Operator, Report, SiteFacts, SiteKind, Weaving, WovenClass};
pub use wire::JavaField;
