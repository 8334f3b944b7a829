//! What may start and go on, and what is kept.
//!
//! - `gate` has when recordings may start, and `start` decides whether a call starts one.
//! - `budget` has how many more calls of each method are recorded.
//! - `triggers` decides which recordings stay and when a dump is due.
//! - `test_run` knows how the tests have gone, and `cut_set_ups` what the budget took from their set-up.
//! - `standby` tells when the probes may rest.

mod budget;
mod cut_set_ups;
mod gate;
mod standby;
pub mod start;
mod test_run;
mod triggers;

pub use budget::{Admission, Alarm, Budget};
pub use gate::{Gate, Phase, Schedule, Window};
pub use standby::Standby;
pub use test_run::Tests;
pub use triggers::{Answer, Ending, Watch};
