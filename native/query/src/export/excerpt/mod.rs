//! Some recordings of a tape, with the work that they handed off, as a closed tape of their own. Ids stay the same.

mod choice;
mod definitions;
mod survey;

use std::io::{self, Write};

use calltape_format::Rewriter;

use self::choice::Choice;
use self::survey::Survey;
use crate::questions::activity::ActivityFilter;
use crate::tree::selection::Scope;
use crate::{Filter, Reader};

/// Returns how many calls it has. If the filter leaves none, nothing is written. The filter may only name trees.
pub fn write_excerpt(reader: &Reader, filter: &Filter, tape_id: u64, out: impl Write) -> io::Result<u64> {
    let (tape, scope) = (&reader.tape, Scope::new(reader, filter)?);
    let choice = Choice::of(reader, filter)?;
    if choice.calls == 0 {
        return Ok(0);
    }
    let survey = Survey::of(reader, &choice)?;
    let mut excerpt = Rewriter::begin(out, tape_id, definitions::needed(tape, filter, &choice, &survey))?;
    for &chunk in &survey.chunks {
        excerpt.copy_runs(&tape.events(chunk)?, |run| choice.has_run(run))?;
    }
    let activity_filter = ActivityFilter::new(reader, &scope)?;
    for chunk in tape.activity_chunks() {
        let mut activity = tape.activity(chunk)?;
        activity.retain(|it| activity_filter.admits(it) || activity_filter.was_held_up_by(it));
        excerpt.add_activity(&activity)?;
    }
    excerpt.finish(Some(choice.ending))?;
    Ok(choice.calls)
}
