//! What happened inside one call: its lines in the order in which they ran.
//!
//! `path` has each instruction that ran, `replay` works that out with the help of `suspension`, and `visits` makes lines of it.

mod loops;
mod notes;
pub(crate) mod path;
mod replay;
mod suspension;
mod visits;

use std::io;

use calltape_format::definition::{Flow, Operation};
pub use loops::LoopRun;
pub use notes::{Note, NoteKind};
pub(crate) use path::Path;
pub use visits::{Callee, Element, Store, Visit};

use crate::gaps::Kind;
use crate::render::Renderer;
use crate::{Call, Gaps, Reader};

pub struct Lines {
    pub visits: Vec<Visit>,
    pub loops: Vec<LoopRun>,
    pub flow: Flow,
    pub gaps: Gaps,
}

/// The error says why the call has none.
pub fn lines(reader: &Reader, call: &Call) -> io::Result<Result<Lines, String>> {
    let path = match path_of(reader, call)? {
        Ok(path) => path,
        Err(reason) => return Ok(Err(format!("{} has no lines: {reason}", reader.id(call.id)))),
    };
    let visits = visits::of(reader, &path)?;
    Ok(Ok(Lines { loops: loops::of(&path, &visits), visits, gaps: gaps_of(reader, &path), flow: path.flow }))
}

pub(crate) fn path_of(reader: &Reader, call: &Call) -> io::Result<Result<Path, String>> {
    let (definitions, method) = (reader.definitions(), call.method(reader.definitions()));
    let receiver = call.inputs(definitions).0.and_then(|receiver| receiver.reference());
    let stand_in = receiver.and_then(|it| Renderer(definitions).stand_in(it)).filter(|(role, _)| *role != "proxy");
    let reason = match (method.flow().filter(is_sound), stand_in) {
        _ if call.label(definitions).is_some() => {
            "it stands for a test, a block or a request; ask for a call under it".to_owned()
        }
        (None, _) if !method.lacks_lines.is_empty() => method.lacks_lines.clone(),
        (None, _) => reader.why_no_lines(method),
        (Some(_), _) if call.is_late() => "it was past the budget; budget=none records it".to_owned(),
        (Some(_), Some((role, _))) => format!("its receiver is a {role}"),
        (Some(flow), None) => return Path::replay(reader, call, flow).map(Ok),
    };
    Ok(Err(reason))
}

fn gaps_of(reader: &Reader, path: &Path) -> Gaps {
    let (mut gaps, id, flow) = (Gaps::default(), reader.id(path.call.id), &path.flow);
    if let Some(lack) = path.lack {
        let kind = if path.call.exit_kind().is_none() { Kind::Unfinished } else { Kind::Loss };
        gaps.merge(Gaps::of(kind, format!("the later lines of {id} are not known: {lack}")));
    }
    if flow.instructions.iter().all(|instruction| instruction.line == 0) {
        gaps.merge(Gaps::of(Kind::Cut, "its class was compiled without line numbers; javac -g keeps them".to_owned()));
    }
    if flow.variables.is_empty() && flow.instructions.iter().any(|it| it.operation() == Operation::Store) {
        let text = "its locals have no names; javac -g keeps those of all but the compiler's own";
        gaps.merge(Gaps::of(Kind::Cut, text.to_owned()));
    }
    gaps.add_missing_values(reader);
    gaps.add_missing_steps(reader);
    gaps
}

/// Whether the indexes that are used unchecked lie within it.
fn is_sound(flow: &Flow) -> bool {
    flow.loops.iter().all(|it| it.first <= it.last && (it.last as usize) < flow.instructions.len())
}
