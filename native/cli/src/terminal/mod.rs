//! All that is said to a person or a script: stdout, stderr and the exit status.

pub mod columns;
mod finish;
pub mod gaps;
pub mod next;
pub mod output;
pub mod progress;
pub mod rows;
mod shell;
pub mod unread;

pub use finish::{Finish, exit_status};
pub use shell::quoted;
