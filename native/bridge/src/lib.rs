//! The JNI library that the Java probe calls. Each module uses only those before it.
//!
//! - `say`, `faults` and `notes` serve all others.
//! - `java` calls the probe, the agent and the JDK.
//! - `catalog` has what is known of classes, methods and sites, and the plans for reading their values.
//! - `read` fills a snapshot through JNI where the probe has not.
//! - `policy` decides what may start and what is kept.
//! - `threads` has what a recording thread holds, and the links to its work on other threads.
//! - `events` turns what the probe reports into events.
//! - `weave` chooses the classes to weave, caches the results and gives their sites ids.
//! - `session` puts these together for one tape.
//! - `entry` has the native methods. They catch every panic.

mod catalog;
#[allow(unsafe_code)]
mod entry;
mod events;
mod faults;
#[allow(unsafe_code)]
mod java;
#[cfg(test)]
mod java_sources;
mod notes;
mod policy;
mod read;
mod say;
mod session;
mod threads;
mod weave;
