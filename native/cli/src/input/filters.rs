//! The filters that the questions share.

use std::ops::RangeInclusive;

use calltape_options::{MemberPattern, NamePattern, Statuses};
use calltape_query::tapes::TapeCallId;
use calltape_query::{Filter, Moment};
use serde_json::Value;

use super::quantities;

/// With the text that it was read from, for the hints that repeat it.
type Typed<T> = (String, T);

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

    /// Only these requests: part of the method and path, such as 'POST /orders', with * and ?
    #[arg(long, value_name = "PATTERN")]
    request: Option<NamePattern>,

    /// Only requests with this status, such as 404, 5xx or 400-499
    #[arg(long, value_name = "STATUS", value_parser = |text: &str| typed(text, str::parse::<Statuses>))]
    status: Option<Typed<Statuses>>,

    /// Only failed tests and requests with a status of 5xx; on a tape without tests, recordings that threw too
    #[arg(long)]
    failed: bool,

    /// Only these threads: part of the name, with * and ?
    #[arg(long, value_name = "PATTERN")]
    thread: Option<NamePattern>,

    /// Only these methods, such as add, Cart.add or 'com.acme.**.get*'; commas part several, and - excludes
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    method: Option<MemberPattern>,

    /// Only from this time on: since the JVM started, such as 1.5s, or of the day, such as 14:03:07.250
    #[arg(long, value_name = "TIME", value_parser = |text: &str| typed(text, str::parse::<Moment>))]
    from: Option<Typed<Moment>>,

    /// Only up to this time
    #[arg(long, value_name = "TIME", value_parser = |text: &str| typed(text, str::parse::<Moment>))]
    to: Option<Typed<Moment>>,

    /// Only calls that took at least this long, such as 250us or 10ms
    #[arg(long, value_name = "DURATION", value_parser = |text: &str| typed(text, quantities::nanoseconds))]
    min_duration: Option<Typed<u64>>,
}

impl FilterArguments {
    pub fn to_filter(&self) -> Filter {
        let FilterArguments { call, recording, test, request, status, failed, thread, method, from, to, min_duration } =
            self.clone();
        let (call, min_duration_ns) = (call.map(|id| id.call), min_duration.map_or(0, |it| it.1));
        Filter {
            recordings: recording,
            call,
            test,
            request,
            status: status.map(|it| it.1),
            failed,
            thread,
            method,
            from: from.map(|it| it.1),
            to: to.map(|it| it.1),
            min_duration_ns,
            ..Filter::default()
        }
    }

    /// As they were given, each by the name of its flag.
    pub fn flags(&self) -> Vec<(&'static str, Value)> {
        let range = |it: &RangeInclusive<u64>| {
            if it.start() == it.end() { it.start().to_string() } else { format!("{}-{}", it.start(), it.end()) }
        };
        let recordings = self.recording.iter().map(range).reduce(|all, next| format!("{all},{next}"));
        let mut flags = vec![
            ("call", self.call.as_ref().map(TapeCallId::to_string).into()),
            ("recording", recordings.into()),
            ("test", self.test.as_ref().map(|it| &*it.text).into()),
            ("request", self.request.as_ref().map(|it| &*it.text).into()),
            ("status", self.status.as_ref().map(|it| &*it.0).into()),
            ("failed", self.failed.into()),
            ("thread", self.thread.as_ref().map(|it| &*it.text).into()),
            ("method", self.method.as_ref().map(|it| &*it.text).into()),
        ];
        flags.extend(self.time_flags());
        flags
    }

    /// These bear on each row of a tree. The others only choose where it begins.
    pub fn time_flags(&self) -> [(&'static str, Value); 3] {
        let (from, to, least) = (self.from.as_ref(), self.to.as_ref(), self.min_duration.as_ref());
        [
            ("from", from.map(|it| &*it.0).into()),
            ("to", to.map(|it| &*it.0).into()),
            ("min-duration", least.map(|it| &*it.0).into()),
        ]
    }
}

fn typed<T, E>(text: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Typed<T>, E> {
    parse(text).map(|value| (text.trim().to_owned(), value))
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').or_else(|| text.split_once("..")).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected recordings, counted from 1, such as 3 or 1,5-8"),
    }
}
