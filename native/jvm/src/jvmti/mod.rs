//! The JVMTI functions in use.

mod classes;
mod code;
mod environment;
mod stacks;

pub use code::{ClassCode, DeclaredMethod};
pub use environment::{ClassLoadHook, Jvmti};
pub use stacks::StackFrame;
