//! What differs between processors and operating systems: the counter of time, and the pages of a mapped file.

#[cfg(unix)]
mod bus_errors;
pub(crate) mod counter;
#[cfg(unix)]
mod pages;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub(crate) use windows::{Guard, Pages};
#[cfg(unix)]
pub(crate) use {bus_errors::Guard, pages::Pages};
