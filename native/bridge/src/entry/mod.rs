//! Where the JVM calls in. No panic gets past this module: it stops recording, and the application carries on.
//!
//! The `unsafe` here is trust in the probe, whose native methods are private to `java.lang`. It is spent where they are
//! bound: each parameter's type says what the probe promises of it.
//!
//! `sessions`, `natives` and `handles` serve the modules that have the native methods, and `load` binds those.

mod agents;
mod calls;
mod class_loads;
mod control;
pub mod counts;
mod executors;
mod exit;
pub mod flight;
pub mod handles;
mod inquiries;
mod links;
mod load;
mod natives;
mod queues;
mod requests;
mod sessions;
mod spans;
mod steps;
mod streams;
mod writes;
