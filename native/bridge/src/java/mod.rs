//! The Java code that the library calls: the probe's, the agent's and the JDK's.

mod inspector;
mod jdk;
mod jfr;
mod loading;
mod mirror;
mod probe;
mod salt;

pub use inspector::Inspector;
pub use jdk::Jdk;
pub use jfr::Jfr;
pub use loading::Loading;
pub use mirror::Mirror;
pub use probe::{Probe, is_ahead_of_time, probe_class};
pub use salt::Salt;
