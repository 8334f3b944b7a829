//! The application's events: those of Calltape's library, and those that it gave to the JDK's flight recorder.

use std::collections::BTreeMap;
use std::io;

use calltape_format::CallId;
use calltape_format::activity::{Activity, FieldValue};
use calltape_format::value::Value;
use calltape_options::NamePattern;
use serde::Serialize;

use super::Varied;
use crate::gaps::{Needs, survey};
use crate::questions::activity::{ActivityFilter, describe, on_tape, thread_of};
use crate::render::json::ValueJson;
use crate::render::{self, Detail, Renderer};
use crate::text::{printable, timestamp};
use crate::tree::definitions::landmark::EVENT_CLASS;
use crate::tree::events::At;
use crate::tree::scan::{Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Answer, CustomEvent, Filter, Likeness, Mark, Ordered, Reader, Thread};

#[derive(Serialize)]
pub struct EventRow {
    pub name: String,
    pub source: Source,
    /// RFC 3339, in UTC.
    pub started: String,
    pub start_ns: u64,
    /// Nothing for an instant.
    pub duration_ns: Option<u64>,
    pub thread: String,
    /// The call that it happened in, if any was being recorded.
    pub call: Option<String>,
    fields: BTreeMap<String, ValueJson<'static>>,
    /// Such as `order(id: 7)`.
    pub text: String,
    /// Among several tapes: what its ids begin with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tape: Option<String>,
    #[serde(skip)]
    pub unix_ns: i64,
    #[serde(skip)]
    pub(crate) likeness: Likeness,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Calltape,
    Jfr,
}

impl Ordered for EventRow {
    fn order(&self) -> (u8, i64) {
        (0, self.unix_ns)
    }

    fn likeness(&self) -> Likeness {
        self.likeness
    }
}

impl EventRow {
    pub(crate) fn of_custom(
        reader: &Reader,
        scope: &Scope,
        event: &CustomEvent,
        (thread, call): (&Thread, Option<CallId>),
    ) -> Self {
        let (definitions, unix_ns) =
            (reader.definitions(), scope.wall_offset_ns.saturating_add_unsigned(event.start_ns()));
        let field = |(name, value)| (name, ValueJson::of(value, Renderer(definitions)).into_owned());
        EventRow {
            name: event.name(definitions).to_owned(),
            source: Source::Calltape,
            started: timestamp(unix_ns).to_string(),
            start_ns: event.start_ns(),
            duration_ns: event.duration_ns,
            thread: thread.to_string(),
            call: call.map(|call| reader.id(call)),
            fields: event.named_fields(definitions).map(field).collect(),
            text: render::event(event, definitions, Detail::Full),
            tape: reader.name.clone(),
            likeness: Likeness::default(),
            unix_ns,
        }
    }

    pub(crate) fn of_activity(reader: &Reader, scope: &Scope, activity: &Activity) -> Self {
        let json = |value: Option<&FieldValue>| match value {
            Some(FieldValue::Text(text)) => {
                ValueJson::of(&Value::Text(text.as_str().into()), Renderer(reader.definitions())).into_owned()
            }
            value => ValueJson::plain(describe(value)),
        };
        let fields: Vec<_> = activity.fields.iter().map(|it| (it.name.clone(), json(it.value.as_ref()))).collect();
        let texts: Vec<_> = fields.iter().map(|(name, value)| format!("{}: {}", printable(name), value.text)).collect();
        EventRow {
            name: activity.name.clone(),
            source: Source::Jfr,
            started: timestamp(activity.start_unix_ns).to_string(),
            start_ns: on_tape(activity, scope.wall_offset_ns).start,
            duration_ns: Some(activity.duration_ns).filter(|&ns| ns > 0),
            thread: thread_of(activity).to_string(),
            call: None,
            fields: fields.into_iter().collect(),
            text: format!("{}({})", printable(&activity.name), texts.join(", ")),
            tape: reader.name.clone(),
            likeness: Likeness::default(),
            unix_ns: activity.start_unix_ns,
        }
    }
}

/// The JDK's own events are wanted only by a name that begins as theirs do.
pub(crate) fn is_wanted(name: &str, pattern: Option<&NamePattern>) -> bool {
    let is_jdk = |name: &str| name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("jdk."));
    pattern.map_or(!is_jdk(name), |it| it.matches_end(name) && (!is_jdk(name) || is_jdk(&it.text)))
}

pub(crate) fn is_wanted_activity(
    activity: &Activity,
    name: Option<&NamePattern>,
    scope: &Scope,
    activity_filter: &ActivityFilter<'_>,
) -> bool {
    is_wanted(&activity.name, name)
        && activity.duration_ns >= scope.filter.min_duration_ns
        && activity_filter.admits(activity)
}

struct Collector<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    name: Option<&'a NamePattern>,
    rows: Varied<u64, EventRow>,
}

impl Visitor for Collector<'_> {
    fn custom(&mut self, track: &mut Track, at: At<'_>) {
        if track.is_in_scope(self.scope)
            && let Some(Mark::Custom(event)) = Mark::at(at)
            && is_wanted(event.name(self.reader.definitions()), self.name)
            && self.scope.has_times(event.start_ns(), event.duration_ns.unwrap_or(0))
        {
            let place = (&*track.thread, track.frames.last().map(|frame| frame.id));
            let name = event.name(self.reader.definitions());
            self.rows.offer((0, event.start_ns()), Some(name), || {
                EventRow::of_custom(self.reader, self.scope, &event, place)
            });
        }
    }
}

/// By the time that they began.
pub fn events(
    reader: &Reader,
    filter: &Filter,
    name: Option<&NamePattern>,
    limit: usize,
) -> io::Result<Answer<EventRow>> {
    let scope = &Scope::new(reader, filter)?;
    let mut collector = Collector { reader, scope, name, rows: Varied::new(limit) };
    let needs = Needs { periods: reader.tape.activity_chunks().next().is_some(), ..Needs::SUBTREES };
    let mut gaps = survey(reader, scope, None, needs, &mut collector)?;
    let mut is_known =
        reader.definitions().methods.values().any(|it| it.class == EVENT_CLASS && is_wanted(&it.name, name));
    let (mut rows, activity_filter) = (collector.rows, ActivityFilter::new(reader, scope)?);
    for activity in reader.tape.activity_during(i64::MIN..=i64::MAX) {
        let activity = activity?;
        is_known |= is_wanted(&activity.name, name);
        if is_wanted_activity(&activity, name, scope, &activity_filter) {
            rows.offer((0, on_tape(&activity, scope.wall_offset_ns).start), Some(&activity.name), || {
                EventRow::of_activity(reader, scope, &activity)
            });
        }
    }
    if let Some(name) = name {
        gaps.check_name("event", &name.text, (!is_known).then(|| "; without --name all are listed".to_owned()));
    }
    Ok(rows.into_rows(|row, likeness| Ok(EventRow { likeness, ..row }))?.with(gaps))
}
