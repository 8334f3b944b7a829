//! Linux and macOS differ only in how they tell of a process and of a socket's peer.

mod attach_listener;
mod credentials;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod socket;

#[cfg(target_os = "linux")]
pub(crate) use linux::Process;
#[cfg(target_os = "macos")]
pub(crate) use macos::Process;
pub(crate) use socket::{LocalListener, shut_down};
