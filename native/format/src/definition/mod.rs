//! What events refer to by number, and notes on what was not recorded.
//!
//! These are Protocol Buffers messages: new fields need no new format version, and concatenated messages merge.

mod batch;
mod code;
mod flow;
mod note;
mod operation;
mod process;
mod request;
mod served;
pub(crate) mod span;
mod table;
pub(crate) mod verdicts;

pub use batch::Batch;
pub use code::{Frame, Method, Mock, Site, Stack, Type};
pub use flow::{Flow, Instruction, Loop, Member, Operand, Variable};
pub use note::{Lack, Note, NoteKind};
pub use operation::Operation;
pub use process::Process;
pub use request::Request;
pub use served::Served;
pub use span::{JvmEnd, SetUp, Span, SpanKind, SpanOutcome};
pub use table::{DefinitionId, Definitions};
