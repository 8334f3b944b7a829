//! The JNI library that the Java probe calls.
//!
//! - `entry` has the native methods. They catch every panic.
//! - `jvm` wraps JNI and JVMTI.
//! - `weave` chooses the classes to weave, caches the results and gives their sites ids.
//! - `capture` has the value recorders.
//! - `thread` turns one thread's probe calls into events, and `start` decides when a recording begins.
//! - `handle` is what a recording thread holds, and `links` follows its work to other threads.
//! - `commands` changes what the `gate` lets start, and `triggers` decides what is kept and dumped.
//! - `census` has what is known of a class forgotten once it is unloaded.
//! - `spans` has the calls that stand for tests and labelled blocks, and `named_methods` what a name in an assertion means.

mod capture;
mod census;
mod commands;
mod custom_events;
#[allow(unsafe_code)]
mod entry;
mod gate;
mod handle;
#[allow(unsafe_code)]
mod id_table;
#[allow(unsafe_code)]
mod jvm;
mod launch;
mod links;
mod mocks;
mod named_methods;
mod per_session;
#[allow(unsafe_code)]
mod platform;
mod say;
mod session;
mod spans;
mod stack;
mod start;
mod state;
mod tape_path;
mod test_run;
mod thread;
mod triggers;
mod unmatched;
mod weave;
mod writes;
