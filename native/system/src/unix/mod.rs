//! Linux and macOS.

pub mod files;
pub mod locks;
pub mod memory;
pub mod privacy;
pub mod words;
