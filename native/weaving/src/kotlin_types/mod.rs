//! The unboxed types of Kotlin's that no metadata declares.
//!
//! `callee` reads types from a method's name, `moves` follows values through code, and `inference` joins the two.

mod callee;
mod inference;
mod moves;

pub use inference::{CapturedField, infer_types};
