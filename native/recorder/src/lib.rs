//! Carries events from application threads to a tape. It knows no JVM.
//!
//! An OS thread has a [`ThreadRing`], which borrows a ring from a bounded pool. A Java thread has a [`Recording`] of a few
//! words, which may move between rings. An [`Emitter`] joins the two for the length of one event. One writer thread drains
//! all rings.
//!
//! The layers, each of which uses only those before it:
//!
//! 1. `platform`, `ring`, `clock`, `panics`, `sabotage`, `settings`
//! 2. `mapping`: memory that survives the loss of its file
//! 3. `file`: the tape's file and the rings'
//! 4. `shared`: what producers and the writer both see
//! 5. `produce` and `write`: the two sides, which do not use each other
//! 6. `facade`: [`Recorder`], which joins the sides, and [`Emitter`], which records through it

// The model checker's test includes the ring's file itself, so that its build needs nothing else.
#![cfg(not(loom))]

mod clock;
mod facade;
mod file;
mod mapping;
mod panics;
mod platform;
mod produce;
pub mod ring;
#[cfg(feature = "fault-injection")]
mod sabotage;
mod settings;
mod shared;
mod write;

pub use facade::{Emitter, HandOff, Place, Recorder, Recording};
pub use file::{ClaimError, SetAside, TapeFile, cannot_write, check_room};
pub use panics::describe_panic;
pub use produce::ThreadRing;
#[cfg(feature = "fault-injection")]
pub use sabotage::Sabotage;
pub use settings::{MAX_DEPTH, Settings};
