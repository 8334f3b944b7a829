//! The tapes and filters that the questions share, and the way that their answers are printed.

use std::io;
use std::ops::RangeInclusive;

use anyhow::Result;
use calltape_format::definition::NoteKind;
use calltape_options::{MemberPattern, NamePattern};
use calltape_query::gaps::Kind;
use calltape_query::tapes::{Group, TapeCallId, follow_requests, link_by_requests};
use calltape_query::text::{count, plural};
use calltape_query::{Answer, Filter, Gaps, Moment, Ordered, Reader, TapeSet, TopCalls};
use serde::Serialize;

use super::tapes::{find_call, quoted_paths};
use super::{TapeArguments, quantities, tapes};
use crate::terminal::Finish;
use crate::terminal::output::Output;

const TEXT_LIMIT: usize = 40;
const JSON_LIMIT: usize = 10_000;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArguments {
    /// Only this call and what is under it, such as 1.9; or the root of this recording
    #[arg(long, value_name = "ID")]
    pub call: Option<TapeCallId>,

    /// Only these recordings, such as 3 or 1,5-8
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = parse_range)]
    recording: Vec<RangeInclusive<u64>>,

    /// Only these tests or blocks: part of the name, Class.method, with * and ?, or a whole unique id
    #[arg(long, value_name = "PATTERN")]
    pub test: Option<NamePattern>,

    /// Only failed tests; on a tape without tests, recordings that ended in an exception
    #[arg(long)]
    failed: bool,

    /// Only these threads: part of the name, with * and ?
    #[arg(long, value_name = "PATTERN")]
    thread: Option<NamePattern>,

    /// Only these methods, such as add, Cart.add or 'com.acme.**.get*'; commas part several, and - excludes
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    method: Option<MemberPattern>,

    /// Only from this time on: since the JVM started, such as 1.5s, or of the day, such as 14:03:07.250
    #[arg(long, value_name = "TIME")]
    from: Option<Moment>,

    /// Only up to this time
    #[arg(long, value_name = "TIME")]
    to: Option<Moment>,

    /// Only calls that took at least this long, such as 250us or 10ms
    #[arg(long, value_name = "DURATION", value_parser = quantities::nanoseconds)]
    min_duration: Option<u64>,
}

impl FilterArguments {
    pub fn to_filter(&self) -> Filter {
        let FilterArguments { call, recording, test, failed, thread, method, from, to, min_duration } = self.clone();
        let (call, min_duration_ns) = (call.map(|id| id.call), min_duration.unwrap_or(0));
        Filter {
            recordings: recording,
            call,
            test,
            failed,
            thread,
            method,
            from,
            to,
            min_duration_ns,
            ..Filter::default()
        }
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').or_else(|| text.split_once("..")).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected recordings, counted from 1, such as 3 or 1,5-8"),
    }
}

#[derive(clap::Args)]
pub struct LimitArgument {
    /// Print at most this many rows [default: 40; 10,000 with --json]
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    limit: Option<usize>,
}

impl LimitArgument {
    pub fn rows(&self, is_json: bool) -> usize {
        self.limit.unwrap_or(if is_json { JSON_LIMIT } else { TEXT_LIMIT })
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

    /// Prints the first rows of all the tapes. `ask` is also given the tapes that one is linked to, and `nothing` says that
    /// there were no rows.
    pub fn answer<T: Serialize + Ordered>(
        &self,
        out: &mut Output,
        (limit, noun, nothing): (&LimitArgument, &str, &str),
        ask: impl FnMut(&[Reader], &Reader, &Filter, usize) -> io::Result<Answer<T>>,
        print: impl FnOnce(&mut Output, &[T]) -> io::Result<()>,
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
        print: impl FnOnce(&mut Output, &[T]) -> io::Result<()>,
    ) -> Result<Finish> {
        let (limit, mut all) = (limit.rows(self.is_json), Answer::default());
        for group in self.tapes.open_groups() {
            let mut group = group?;
            let mut filters = self.filters(&group);
            link_by_requests(&mut group.readers)?;
            follow_requests(&group.readers, &mut filters)?;
            for (reader, filter) in group.readers.iter().zip(&filters) {
                let Some(filter) = filter else { continue };
                let answer = ask(&group.readers, reader, filter, limit)?;
                let is_merged = !all.rows.is_empty() && !answer.rows.is_empty();
                all.append(answer);
                if is_merged {
                    all.rows.sort_by_key(T::order);
                    all.rows.truncate(limit);
                }
                reader.rest();
            }
        }
        if all.total == 0 {
            out.gaps.merge(all.gaps);
            return Ok(Finish::NothingFound(nothing.to_owned()));
        }
        print_answer(out, self.is_json, all, noun, print)?;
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
                format!("{path} has events but no calls; see calltape events {}", quoted_paths(&self.tapes))
            }
            _ if !has_recordings => format!("{path} has no recordings{reason}"),
            Filter { test: Some(_), .. } if !has_spans => format!("{path} has no tests or labelled blocks"),
            Filter { failed: true, .. } => "nothing that passes the filters failed".to_owned(),
            _ => "no call passes the filters".to_owned(),
        }))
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
    let more =
        format!("{} of {} shown; narrow the filters or raise --limit", count(rows.len() as u64), plural(total, noun));
    match total > rows.len() as u64 {
        true if is_json => out.gaps.merge(Gaps::of(Kind::Rows, more)),
        true => out.hint(format_args!("… {more}"))?,
        false => {}
    }
    Ok(())
}
