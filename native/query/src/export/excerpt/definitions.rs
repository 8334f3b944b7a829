//! The definitions of an excerpt: those that its events use, and those without which an answer would be false.

use calltape_format::definition::{DefinitionId, Definitions, Lack, Note, NoteKind};
use calltape_format::{RecordingId, Tape, TypeId};
use rustc_hash::FxHashSet;

use super::choice::Choice;
use super::survey::Survey;
use crate::Filter;
use crate::questions::jdbc::marks_connection;

const IS_EXCERPT: &str = "this tape was exported from a larger one, and has only some of its recordings";
const WAS_OPEN: &str =
    "the tape that this one was exported from was not closed: its JVM was still running, or was killed";

pub(super) fn needed(tape: &Tape, filter: &Filter, choice: &Choice<'_>, survey: &Survey) -> Definitions {
    let (mut needed, uses) = (tape.definitions_of_copy(), |id| survey.used.contains(&id));
    let methods = tape.definitions().methods.iter().filter(|(id, _)| uses(DefinitionId::Method(**id)));
    let called_classes: FxHashSet<_> = methods.map(|(_, method)| &method.class).collect();

    // Each kind is named, so that a new one cannot pass unsifted.
    let Definitions {
        process: _,
        dropped: _,
        methods,
        types,
        sites,
        stacks,
        notes,
        spans,
        requests,
        served,
        set_ups,
        mocks,
    } = &mut needed;
    methods.retain(|&id, it| {
        let tells_of_class = marks_connection(it) && called_classes.contains(&it.class);
        uses(DefinitionId::Method(id)) || !it.excluded_as.is_empty() || tells_of_class
    });
    types.retain(|&id, it| uses(DefinitionId::Type(id)) || it.is_unwoven);
    mocks.retain(|&(id, _), _| uses(DefinitionId::Type(TypeId(id))));
    sites.retain(|&id, _| uses(DefinitionId::Site(id)));
    stacks.retain(|&id, _| uses(DefinitionId::Stack(id)));
    spans.retain(|call, _| choice.has(call.recording));
    set_ups.retain(|call, _| choice.has(call.recording));
    served.retain(|&trunk, _| choice.has(trunk));
    requests.retain(|it| choice.has(RecordingId(it.recording)));
    if !choice.is_whole_tape() {
        notes.retain(|note| bears_on(note, filter, choice, survey));
        notes.push(Note::new(NoteKind::Remark, IS_EXCERPT));
    }
    notes.extend((!tape.is_complete()).then(|| Note::of_loss(Lack::Recordings, WAS_OPEN)));
    needed
}

fn bears_on(note: &Note, filter: &Filter, choice: &Choice<'_>, survey: &Survey) -> bool {
    match note.lack() {
        Lack::Unsaid => note.kind() != NoteKind::Remark,
        Lack::MarkedCalls => survey.has_marked_loss || survey.has_unfinished_calls,
        Lack::Counted => survey.has_counts_or_late_calls || survey.has_unfinished_calls,
        Lack::Runs => survey.has_marked_loss,
        // What was lost may have been another test of the same name.
        Lack::Recordings => note.may_concern(choice.first()) || filter.goes_by_labels(),
        Lack::Code | Lack::Values | Lack::Writes | Lack::Steps => true,
    }
}
