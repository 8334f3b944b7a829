//! Bounds, verdicts, thresholds and dumps, without a JVM. Event times come from a clock that each test moves by hand.
#![cfg(not(loom))]

mod bounds;
mod following;
mod keeping;
mod reattaching;
mod rig;
mod threshold;
