//! Turns a class's plan into the loads that the probe's `Snapshot` performs. They are an array of longs: one for each
//! [`Place`], and then any parts, each twelve after the word of their slots.
//!
//! ```text
//!            63    32 31   24 23          16 15         8 7    0
//! load      | offset | 0     | 0            | 0          | code |   of a reference
//!           | offset | 0     | shift right  | shift left | code |   of a primitive, from the word that it lies in
//!           | offset | shift | first item   | header     | code |   of an array of primitives; shift is log2 of an item
//! ```
//!
//! The probe reads wherever these say. So each offset comes from the JVM, for a field whose type has been checked.

mod fields;
pub mod layout;
mod of_kinds;
mod of_walks;

pub use fields::Planner;
