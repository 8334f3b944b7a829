//! Whether a source is still the one that a class was compiled from. A class has no checksum of it, so this goes by signs.

use std::time::{Duration, UNIX_EPOCH};

use calltape_format::definition::{Flow, Process};

use super::Source;

impl Source {
    /// Why its lines may not be those of the flow.
    pub fn doubt(&self, flow: &Flow, process: &Process) -> Option<String> {
        let started = UNIX_EPOCH + Duration::from_nanos(process.started_unix_ns.try_into().ok()?);
        let is_newer =
            || std::fs::metadata(&self.origin).and_then(|it| it.modified()).is_ok_and(|saved| saved > started);
        match misfit(self, flow) {
            Some(sign) => Some(format!("{} no longer matches the class that ran: {sign}", self.origin)),
            None => {
                is_newer().then(|| format!("{} was saved after the run began, so its lines may be others", self.origin))
            }
        }
    }
}

fn misfit(Source { text, file, .. }: &Source, flow: &Flow) -> Option<String> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let written = || flow.instructions.iter().filter(|it| it.line != 0 && it.inlined_from.is_none());
    let has_no_code =
        |number: &u32| lines.get(*number as usize - 1).is_none_or(|it| it.is_empty() || it.starts_with("//"));
    if let Some(number) = written().map(|it| it.line).find(has_no_code) {
        return Some(format!("line {number} has no code"));
    }
    let (first, last) = (written().map(|it| it.line).min()?, written().map(|it| it.line).max()?);
    // Other compilers make up names, and bring in those of inlined functions.
    file.ends_with(".java").then_some(())?;
    let body = &lines[first as usize - 1..last as usize];
    // What an annotation processor writes lies on its annotation's line.
    let stored = written().filter(|it| it.has_value && !lines[it.line as usize - 1].starts_with('@'));
    let mut names = stored.filter_map(|it| flow.variable_of(it)).map(|it| &it.name);
    let is_missing = |name: &&String| !name.contains('$') && !body.iter().any(|it| it.contains(*name));
    names.find(is_missing).filter(|_| body.len() > 1).map(|name| format!("lines {first} to {last} have no {name}"))
}
