//! The names and types that a class has in Kotlin, where the JVM's differ.
//!
//! - `messages` is the layout of `kotlin.Metadata`, and `unboxed` how the JVM holds a type.
//! - `functions` lists what the metadata declares, and `class` answers from that.
//! - `local` reads the names of parameters, and `source_map` tells where inlined code came from.

mod class;
mod functions;
mod local;
mod messages;
mod source_map;
mod unboxed;

pub use class::KotlinClass;
pub use local::Local;
pub use source_map::SourceMap;
pub use unboxed::held_as;
