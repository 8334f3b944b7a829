//! JVMs as `/proc` shows them.

mod attach_listener;
mod find;

pub use find::jvms;
