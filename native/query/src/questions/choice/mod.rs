//! A choice of calls, as the Java library makes it: by method, by what is around them, and by outcome. `statements`
//! and `writes` choose what those calls did.

mod budget;
mod statements;
mod terms;
mod writes;

use std::io;

use budget::{PastBudget, Within};
use calltape_format::CallId;
use serde::Serialize;
pub use statements::{ChosenStatement, SqlText, statements};
pub use terms::{Choice, Tally};
pub use writes::{ChosenWrite, writes};

use crate::gaps::unfollowed_work;
use crate::render::method_name;
use crate::tree::calls::Cursor;
use crate::tree::selection::Methods;
use crate::{Call, Filter, Gaps, Item, Mark, Reader, TopCalls, span};

/// When something happened. Within one recording, the count of events before it decides where the clock cannot.
#[derive(Clone, Copy, Serialize)]
pub struct Moment {
    ns: u64,
    recording: u64,
    events: u64,
}

impl Moment {
    pub fn of_entry(call: &Call) -> Self {
        Moment { ns: call.start_ns, recording: call.id.recording.0, events: call.entry.number(&call.recording) }
    }
}

/// A call whose callees are being looked at.
struct Level {
    parent: Option<CallId>,
    cursor: Cursor,
    /// With the call itself.
    within: Within,
}

impl Choice {
    /// How many lists `under` may have.
    pub const MAX_UNDER: usize = u64::BITS as usize;

    /// Visits each call with its parent, in the order entered.
    pub fn each(
        &self,
        reader: &Reader,
        mut visit: impl FnMut(&Call, Option<CallId>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        let (definitions, filter) = (reader.definitions(), Filter { call: self.top, ..Filter::default() });
        let [to, under] = [&self.to, &self.under]
            .map(|lists| lists.iter().map(|it| Methods::new(definitions, it.patterns())).collect::<Vec<_>>());
        let (open_work, gaps) = (self.open_hand_off(reader)?, Gaps::of_trees_but_budget(reader, &filter)?);
        let is_timed = !definitions.process.untimed;
        let unfollowed_work = unfollowed_work(reader);
        let mut tally = Tally { open_work, unfollowed_work, is_timed, gaps, ..Tally::default() };
        let (mut budget, has_counts) = (PastBudget::new(reader, self, &to, &under), reader.note_of_counts().is_some());
        self.to.iter().chain(&self.under).for_each(|list| tally.gaps.check_methods(reader, list.patterns()));
        for top in TopCalls::new(reader, &filter)? {
            let top = top?;
            let parent = top.call.as_ref().map(|call| reader.parent(call)).transpose()?.flatten().map(|it| it.id);
            tally.is_top_ended =
                top.call.as_ref().is_some_and(|it| Some(it.id) == self.top && it.exit_kind().is_some());
            let mut levels = Vec::new();
            levels.extend(top.call.is_none().then(|| Level {
                parent,
                cursor: Cursor::top_level(&top.recording),
                within: Within::default(),
            }));
            let (mut next, root) = (top.call, CallId { recording: top.recording.id, number: 1 });
            while let Some(call) = next
                .take()
                .map_or_else(|| next_call(reader, &mut levels, (&mut budget, root)), |call| Ok(Some(call)))?
            {
                let (parent, within) =
                    levels.last().map_or((parent, Within::default()), |level| (level.parent, level.within));
                let entry = call.entry.at();
                let is_chosen = within.surely.count_ones() as usize == under.len()
                    && to.iter().all(|it| it.has(entry))
                    && self.admits(reader, &call);
                budget.enter(&call, within, is_chosen);
                if is_chosen {
                    tally.count += 1;
                    visit(&call, parent)?;
                }
                if call.exit_kind().is_none() && call.id.recording != top.recording.id {
                    let name =
                        || format!("{} {}", reader.id(call.id), method_name(call.method(definitions), definitions));
                    tally.open_work.get_or_insert_with(|| format!("{} has not ended", name()));
                }
                if (call.calls > 1 || has_counts) && self.depth.is_none_or(|depth| levels.len() < depth) {
                    let surely = (0..).zip(&under).fold(0, |bits, (bit, it)| bits | u64::from(it.has(entry)) << bit);
                    let maybe = if call.is_late() { budget.maybe_under(entry.event.subject) } else { surely };
                    let within = Within { surely: within.surely | surely, maybe: within.maybe | maybe };
                    levels.push(Level { parent: Some(call.id), cursor: Cursor::under(&call), within });
                }
            }
        }
        budget.add_to(&mut tally);
        tally.open_work.take_if(|_| self.top.is_none() || reader.tape.is_complete());
        Ok(tally)
    }

    fn open_hand_off(&self, reader: &Reader) -> io::Result<Option<String>> {
        for &(recording, events) in &self.open_hand_offs {
            let around = match reader.recording(recording)? {
                Some(_) => reader.calls_open_at((recording, events), usize::MAX)?,
                None => continue,
            };
            if let Some(call) = around.last().filter(|_| around.iter().any(|call| Some(call.id) == self.top)) {
                let name = call
                    .span(reader.definitions())
                    .map_or_else(|| method_name(call.method(reader.definitions()), reader.definitions()), span::label);
                return Ok(Some(format!("work that {} {name} handed off has not ended", reader.id(call.id))));
            }
        }
        Ok(None)
    }
}

fn next_call(
    reader: &Reader,
    levels: &mut Vec<Level>,
    (budget, root): (&mut PastBudget<'_>, CallId),
) -> io::Result<Option<Call>> {
    while let Some(level) = levels.last_mut() {
        match level.cursor.step(reader)? {
            Some(Item::Call(call)) => return Ok(Some(call)),
            Some(Item::Mark(Mark::Counted(counts))) => {
                budget.count(&counts, level.parent.unwrap_or(root), level.within)
            }
            Some(Item::Mark(_)) => {}
            None => drop(levels.pop()),
        }
    }
    Ok(None)
}
