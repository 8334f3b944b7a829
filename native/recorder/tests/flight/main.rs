//! Bounds, verdicts, thresholds and dumps, without a JVM. Event times come from a clock that each test moves by hand.
#![cfg(not(loom))]

mod bounds;
mod defining;
mod following;
mod keeping;
mod mishaps;
mod quick_path;
mod reattaching;
mod rig;
mod stalls;
mod threshold;
