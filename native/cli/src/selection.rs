//! The tapes and filters that the questions share, and the way that their answers are printed.

use std::io;
use std::ops::RangeInclusive;

use anyhow::Result;
use calltape_format::definition::NoteKind;
use calltape_query::network::{follow_requests, tie};
use calltape_query::render::{count, plural};
use calltape_query::{Filter, MemberPattern, Moment, NamePattern, Ordered, Reader, Rows, Tops, parse_duration};
use serde::Serialize;

use crate::Finish;
use crate::input::{Group, Id, TapeArguments, Tapes};
use crate::output::{Output, warn};

const TEXT_LIMIT: usize = 40;
const JSON_LIMIT: usize = 10_000;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArguments {
    /// Only this call and what is under it, such as 1.9; or the root of this recording
    #[arg(long, value_name = "ID")]
    pub call: Option<Id>,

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
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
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
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl LimitArgument {
    pub fn rows(&self, is_json: bool) -> usize {
        self.limit.unwrap_or(if is_json { JSON_LIMIT } else { TEXT_LIMIT })
    }
}

pub struct Selection {
    pub tapes: Tapes,
    pub filter: Filter,
    pub is_json: bool,
}

impl Selection {
    pub fn of(tape: &TapeArguments, arguments: &FilterArguments) -> Result<Self> {
        let mut tapes = Tapes::of(&tape.paths)?;
        arguments.call.iter().try_for_each(|id| tapes.narrow_to(id))?;
        Ok(Selection { tapes, filter: arguments.to_filter(), is_json: tape.json })
    }

    /// For each tape of a group, unless the filter names a call on another.
    pub fn filters(&self, Group { readers, chosen }: &Group) -> Vec<Option<Filter>> {
        (0..readers.len()).map(|tape| chosen.is_none_or(|it| it == tape).then(|| self.filter.clone())).collect()
    }

    /// Prints the first rows of all the tapes. `ask` is also given the tapes that one is tied to, and `nothing` says that
    /// there were no rows.
    pub fn answer<T: Serialize + Ordered>(
        &self,
        out: &mut Output,
        (limit, noun, nothing): (&LimitArgument, &str, &str),
        ask: impl FnMut(&[Reader], &Reader, &Filter, usize) -> io::Result<Rows<T>>,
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
        mut ask: impl FnMut(&[Reader], &Reader, &Filter, usize) -> io::Result<Rows<T>>,
        print: impl FnOnce(&mut Output, &[T]) -> io::Result<()>,
    ) -> Result<Finish> {
        let (limit, mut all) = (limit.rows(self.is_json), Rows { rows: Vec::new(), total: 0 });
        for group in self.tapes.open_groups() {
            let mut group = group?;
            let mut filters = self.filters(&group);
            tie(&mut group.readers)?;
            follow_requests(&group.readers, &mut filters)?;
            for (reader, filter) in group.readers.iter().zip(&filters) {
                let Some(filter) = filter else { continue };
                let Rows { rows, total } = ask(&group.readers, reader, filter, limit)?;
                let is_merged = !all.rows.is_empty() && !rows.is_empty();
                all.rows.extend(rows);
                all.total += total;
                if is_merged {
                    all.rows.sort_by_key(T::order);
                    all.rows.truncate(limit);
                }
                reader.rest();
            }
        }
        if all.total == 0 {
            return Ok(Finish::NothingFound(nothing.to_owned()));
        }
        print_rows(out, self.is_json, &all, noun, print)?;
        Ok(Finish::Done)
    }

    /// Blames the filter, or the tape, if it is they that leave nothing to look at.
    pub fn nothing_found(&self, otherwise: &str) -> Result<Finish> {
        let (path, mut reason) = (&self.tapes, String::new());
        let (mut has_recordings, mut has_spans, mut has_test, mut has_method) = (false, false, false, false);
        let (mut has_events, mut discarded) = (false, 0);
        for opened in self.tapes.open_quietly() {
            let (_, reader) = opened?;
            if Tops::new(&reader, &self.filter)?.next().is_some() {
                return Ok(Finish::NothingFound(otherwise.to_owned()));
            }
            if let Some(Err(missing)) = self.filter.call.map(|id| self.tapes.find_call(&reader, id)).transpose()? {
                return Ok(Finish::NothingFound(missing));
            }
            let definitions = reader.definitions();
            has_recordings |= Tops::new(&reader, &Filter::default())?.next().is_some();
            has_events |= reader.recordings().next().is_some();
            discarded += definitions.dropped.count();
            has_spans |= !definitions.spans.is_empty();
            has_test |= self.filter.test.iter().any(|test| definitions.spans.values().any(|it| test.matches_span(it)));
            has_method |= self
                .filter
                .method
                .iter()
                .any(|method| definitions.methods.values().any(|it| method.matches(&it.class, &it.name)));
            let note = definitions.notes.iter().rfind(|note| note.kind() == NoteKind::Option);
            note.into_iter().for_each(|note| reason = format!(": {}", note.text));
        }
        Ok(Finish::NothingFound(match &self.filter {
            _ if !has_recordings && discarded > 0 => {
                let events = if has_events { "; calltape events lists the events that it has" } else { "" };
                format!("{path} has no recordings: keep discarded {}{events}", count(discarded))
            }
            _ if !has_recordings && has_events => {
                format!("{path} has events but no calls; see calltape events {}", self.tapes.quoted())
            }
            _ if !has_recordings => format!("{path} has no recordings{reason}"),
            Filter { test: Some(_), .. } if !has_spans => format!("{path} has no tests or labelled blocks"),
            Filter { test: Some(test), .. } if !has_test => {
                format!("no test matches {}; see calltape list {}", test.text, self.tapes.quoted())
            }
            Filter { method: Some(method), .. } if !has_method => {
                format!(
                    "no recorded method matches {}; calltape find --in name searches for a part of a name",
                    method.text
                )
            }
            Filter { failed: true, .. } => "nothing that passes the filters failed".to_owned(),
            _ => "no call passes the filters".to_owned(),
        }))
    }
}

/// Says if there are more: in JSON, on stderr.
pub fn print_rows<T: Serialize>(
    out: &mut Output,
    is_json: bool,
    Rows { rows, total }: &Rows<T>,
    noun: &str,
    print: impl FnOnce(&mut Output, &[T]) -> io::Result<()>,
) -> io::Result<()> {
    if is_json {
        rows.iter().try_for_each(|row| out.json(row))?
    } else {
        print(out, rows)?
    }
    let more =
        format!("{} of {} shown; narrow the filters or raise --limit", count(rows.len() as u64), plural(*total, noun));
    match *total > rows.len() as u64 {
        true if is_json => warn(&more),
        true => out.hint(format_args!("… {more}"))?,
        false => {}
    }
    Ok(())
}
