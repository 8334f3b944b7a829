//! Windows 10 and later. Other crates use [`checked`] and [`owner`] for their own system calls.
#![allow(unsafe_code)]

pub mod checked;
pub(crate) mod files;
pub(crate) mod locks;
pub(crate) mod memory;
pub mod owner;
pub(crate) mod privacy;
pub(crate) mod words;
