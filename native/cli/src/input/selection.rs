//! The tapes and calls that a question is about, and the way that its answer is printed.

use std::io;

use anyhow::Result;
use calltape_format::definition::NoteKind;
use calltape_query::gaps::Kind;
use calltape_query::questions::{keep_varied, left_out_after};
use calltape_query::tapes::{Group, follow_requests, link_by_requests};
use calltape_query::text::{count, plural};
use calltape_query::{Answer, Filter, Gaps, Ordered, Reader, TapeSet, TopCalls};
use serde::Serialize;

pub use super::filters::FilterArguments;
use super::tapes::find_call;
use super::{TapeArguments, quantities, tapes};
use crate::terminal::Finish;
use crate::terminal::next::{Next, is_for_assistant};
use crate::terminal::output::{DIM, Output};

const TEXT_LIMIT: usize = 40;
pub const JSON_LIMIT: usize = 10_000;
const ASSISTANT_LIMIT: usize = 10;
/// A list that is cut at the default limit shows so many rows of one kind.
const ROWS_OF_A_KIND: u64 = 5;

#[derive(clap::Args)]
pub struct LimitArgument {
    /// Print at most this many rows [default: 40; 10,000 with --json]
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    limit: Option<usize>,
}

impl LimitArgument {
    pub fn rows(&self, is_json: bool) -> usize {
        self.limit.unwrap_or(if is_json {
            JSON_LIMIT
        } else if is_for_assistant() {
            ASSISTANT_LIMIT
        } else {
            TEXT_LIMIT
        })
    }
}

pub struct Selection {
    pub tapes: TapeSet,
    pub filter: Filter,
    pub is_json: bool,
}

impl Selection {
    pub fn of(tape: &TapeArguments, arguments: &FilterArguments) -> Result<Self> {
        let mut tapes = tapes::named(&tape.paths)?;
        arguments.call.iter().try_for_each(|id| tapes.narrow_to(id))?;
        Ok(Selection { tapes, filter: arguments.to_filter(), is_json: tape.json })
    }

    /// For each tape of a group, unless the filter names a call on another.
    pub fn filters(&self, Group { readers, chosen }: &Group) -> Vec<Option<Filter>> {
        (0..readers.len()).map(|tape| chosen.is_none_or(|it| it == tape).then(|| self.filter.clone())).collect()
    }

    /// For a command that walks a group's trees by itself. `find` is one of the ways in which [`Gaps`] are found.
    pub fn note_gaps(
        &self,
        out: &mut Output,
        group: &Group,
        find: impl Fn(&Reader, &Filter) -> io::Result<Gaps>,
    ) -> io::Result<()> {
        for (reader, filter) in group.readers.iter().zip(self.filters(group)) {
            out.gaps.merge(filter.map(|filter| find(reader, &filter)).transpose()?.unwrap_or_default());
        }
        Ok(())
    }

    /// `ask` is also given the tapes that one is linked to.
    pub fn each_tape(&self, mut ask: impl FnMut(&[Reader], &Reader, &Filter) -> io::Result<()>) -> Result<()> {
        for group in self.tapes.open_groups() {
            let mut group = group?;
            let mut filters = self.filters(&group);
            link_by_requests(&mut group.readers)?;
            follow_requests(&group.readers, &mut filters)?;
            for (reader, filter) in group.readers.iter().zip(&filters) {
                filter.iter().try_for_each(|filter| ask(&group.readers, reader, filter))?;
                reader.rest();
            }
        }
        Ok(())
    }

    /// Prints the most varied rows of all the tapes. `nothing` says that there were none.
    /// `print` gets each row with the number of its kind that are left out, if it is the last of those.
    pub fn answer<T: Serialize + Ordered>(
        &self,
        out: &mut Output,
        (limit, noun, nothing): (&LimitArgument, &str, &str),
        ask: impl FnMut(&[Reader], &Reader, &Filter, usize) -> io::Result<Answer<T>>,
        print: impl FnOnce(&mut Output, &[(&T, u64)]) -> io::Result<()>,
    ) -> Result<Finish> {
        match self.answer_even_without_calls(out, (limit, noun, nothing), ask, print)? {
            Finish::NothingFound(_) => self.nothing_found(nothing),
            finish => Ok(finish),
        }
    }

    /// It does not blame the tape or the filter for having no call.
    pub fn answer_even_without_calls<T: Serialize + Ordered>(
        &self,
        out: &mut Output,
        (limit, noun, nothing): (&LimitArgument, &str, &str),
        mut ask: impl FnMut(&[Reader], &Reader, &Filter, usize) -> io::Result<Answer<T>>,
        print: impl FnOnce(&mut Output, &[(&T, u64)]) -> io::Result<()>,
    ) -> Result<Finish> {
        let of_a_kind = if limit.limit.is_none() && !self.is_json { ROWS_OF_A_KIND } else { u64::MAX };
        let (limit, mut all) = (limit.rows(self.is_json), Answer::default());
        self.each_tape(|readers, reader, filter| ask(readers, reader, filter, limit).map(|it| all.merge(it, limit)))?;
        if all.total == 0 {
            out.gaps.merge(all.gaps);
            return Ok(Finish::NothingFound(nothing.to_owned()));
        }
        if all.total > limit as u64 {
            keep_varied(&mut all.rows, limit, of_a_kind);
        }
        print_answer(out, self.is_json, all, noun, |out, rows| {
            print(out, &rows.iter().zip(left_out_after(rows)).collect::<Vec<_>>())
        })?;
        Ok(Finish::Done)
    }

    /// Blames the filter, or the tape, if it is they that leave nothing to look at.
    pub fn nothing_found(&self, otherwise: &str) -> Result<Finish> {
        let (path, mut reason) = (&self.tapes, String::new());
        let (mut has_recordings, mut has_spans, mut has_events) = (false, false, false);
        for reader in self.tapes.open() {
            let reader = reader?;
            if TopCalls::new(&reader, &self.filter)?.next().is_some() {
                return Ok(Finish::NothingFound(otherwise.to_owned()));
            }
            if let Some(Err(missing)) = self.filter.call.map(|id| find_call(&self.tapes, &reader, id)).transpose()? {
                return Ok(Finish::NothingFound(missing));
            }
            let definitions = reader.definitions();
            has_recordings |= TopCalls::new(&reader, &Filter::default())?.next().is_some();
            has_events |= reader.recordings().next().is_some();
            has_spans |= !definitions.spans.is_empty();
            let note = definitions.notes.iter().rfind(|note| note.kind() == NoteKind::Option);
            note.into_iter().for_each(|note| reason = format!(": {}", note.text));
        }
        Ok(Finish::NothingFound(match &self.filter {
            _ if !has_recordings && has_events => {
                format!("{path} has events but no calls; see {}", Next::of("events", self.tapes.paths()))
            }
            _ if !has_recordings => format!("{path} has no recordings{reason}"),
            Filter { test: Some(_), .. } if !has_spans => format!("{path} has no tests or labelled blocks"),
            Filter { failed: true, .. } => "nothing that passes the filters failed".to_owned(),
            _ => "no call passes the filters".to_owned(),
        }))
    }
}

/// Under the last row of a kind.
pub fn print_left_out(out: &mut Output, indent: usize, left_out: u64) -> io::Result<()> {
    if left_out == 0 {
        Ok(())
    } else {
        out.hint(format_args!("{:indent$}… and {} more like it", "", count(left_out)))
    }
}

/// Says if there are more rows. Its other gaps are told when the command ends.
pub fn print_answer<T: Serialize>(
    out: &mut Output,
    is_json: bool,
    Answer { rows, total, gaps }: Answer<T>,
    noun: &str,
    print: impl FnOnce(&mut Output, &[T]) -> io::Result<()>,
) -> io::Result<()> {
    out.gaps.merge(gaps);
    if is_json {
        rows.iter().try_for_each(|row| out.json(row))?
    } else {
        print(out, &rows)?
    }
    let flag = if is_for_assistant() { "limit" } else { "--limit" };
    let more =
        format!("{} of {} shown; narrow the filters or raise {flag}", count(rows.len() as u64), plural(total, noun));
    match total > rows.len() as u64 {
        true if is_json => out.gaps.merge(Gaps::of(Kind::Rows, more)),
        true => out.row("", DIM, format_args!("… {more}"))?,
        false => {}
    }
    Ok(())
}
