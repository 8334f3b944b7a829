//! One row for each exception, however many calls it passed through.

use std::io;
use std::num::NonZeroUsize;

use calltape_format::value::Value;
use calltape_format::{CallId, SiteId};
use lru::LruCache;
use serde::Serialize;

use crate::answer::Least;
use crate::call::site;
use crate::filter::Scope;
use crate::landmark::is_own;
use crate::method_table::MethodTable;
use crate::render::{Detail, Renderer};
use crate::scan::{At, Exit, Thrown, Track, Visitor, exception_key, scan};
use crate::{CallBrief, Filter, Reader, Rows};

/// An exception's story is taken to be over once this many others have been seen since.
const FOLLOWED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

#[derive(Serialize)]
pub struct ExceptionRow {
    #[serde(flatten)]
    pub exception: Exception,
    /// The nearest first.
    pub causes: Vec<Exception>,
    /// The deepest call that it was seen in.
    pub origin: CallBrief,
    pub calls_left: u64,
    /// Own code threw it, let it pass or caught it.
    pub own: bool,
    pub fate: Fate,
    /// The call that caught it, or that it escaped from.
    pub ended_in: CallBrief,
    /// Of the last `catch`.
    pub caught_at: Option<String>,
    /// The exception that has it as its cause.
    pub wrapped_in: Option<String>,
}

#[derive(Serialize)]
pub struct Exception {
    pub r#type: String,
    /// Type and identity, as `calltape object` takes them.
    pub name: String,
    pub message: Option<String>,
    pub thrown_at: Option<String>,
    pub called_from: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It left the root of a recording.
    Escaped,
    Caught,
    /// It left a call and never reached the caller: code between them that is not woven, such as a `FutureTask`, took it.
    CaughtUnseen,
    Wrapped,
}

struct Story {
    exception: Value,
    start_ns: u64,
    origin: CallId,
    calls_left: u64,
    is_own: bool,
    is_selected: bool,
    fate: Fate,
    ended_in: CallId,
    caught_at: Option<SiteId>,
    wrapped_in: Option<String>,
}

pub(crate) struct Follower<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    own: MethodTable<bool>,
    only_own: bool,
    followed: LruCache<u64, Story>,
    ended: Least<(bool, bool, bool, u64), Story>,
    pub escaped: u64,
    pub in_libraries: u64,
}

impl<'a> Follower<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, only_own: bool, limit: usize) -> Self {
        let (own, followed) = (MethodTable::new(reader.definitions(), is_own), LruCache::new(FOLLOWED));
        Follower { reader, scope, own, only_own, followed, ended: Least::new(limit), escaped: 0, in_libraries: 0 }
    }

    fn story(&mut self, track: &mut Track, thrown: &Thrown, time_ns: u64) -> &mut Story {
        if !self.followed.contains(&thrown.key) {
            let mut story = Story {
                exception: thrown.exception.clone(),
                start_ns: time_ns,
                origin: track.id(),
                calls_left: 0,
                is_own: false,
                is_selected: false,
                fate: Fate::Caught,
                ended_in: track.id(),
                caught_at: None,
                wrapped_in: None,
            };
            if let Some(cause) = cause(&thrown.exception).and_then(|cause| self.followed.get_mut(&exception_key(cause)))
            {
                cause.wrapped_in = Some(Renderer(self.reader.definitions()).name(&thrown.exception));
                cause.fate = if cause.fate == Fate::Escaped { Fate::Escaped } else { Fate::Wrapped };
                story.is_own = cause.is_own;
            }
            if let Some((_, oldest)) = self.followed.push(thrown.key, story) {
                self.end(oldest);
            }
        }
        let story = self.followed.get_mut(&thrown.key).expect("it was just put there");
        story.is_own |= self.own.get(track.top().method);
        story
    }

    fn end(&mut self, story: Story) {
        let has_escaped = story.fate == Fate::Escaped;
        if story.is_selected {
            self.escaped += u64::from(has_escaped);
            self.in_libraries += u64::from(!has_escaped && !story.is_own);
            if has_escaped || story.is_own || !self.only_own {
                self.ended.offer((!has_escaped, !story.is_own, story.fate == Fate::Wrapped, story.start_ns), || story);
            }
        }
    }

    pub fn end_all(&mut self) {
        while let Some((_, story)) = self.followed.pop_lru() {
            self.end(story);
        }
    }

    pub fn into_rows(mut self) -> io::Result<Rows<ExceptionRow>> {
        self.end_all();
        let (reader, renderer) = (self.reader, Renderer(self.reader.definitions()));
        self.ended.into_rows(|story| {
            let causes = std::iter::successors(cause(&story.exception), |exception| cause(exception));
            Ok(ExceptionRow {
                exception: Exception::of(&story.exception, renderer),
                causes: causes.map(|cause| Exception::of(cause, renderer)).collect(),
                origin: CallBrief::seen(reader, story.origin)?,
                calls_left: story.calls_left,
                own: story.is_own,
                fate: story.fate,
                ended_in: CallBrief::seen(reader, story.ended_in)?,
                caught_at: story.caught_at.map(|id| site(reader.definitions(), id).1.to_string()),
                wrapped_in: story.wrapped_in,
            })
        })
    }
}

impl Visitor for Follower<'_> {
    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let Some(thrown) = &exit.thrown else { return };
        let time_ns = track.top().start_ns + exit.duration_ns;
        let is_selected = track.top().is_within_named && exit.is_in_time && self.scope.times.contains(&time_ns);
        let story = self.story(track, thrown, time_ns);
        story.calls_left += 1;
        story.is_selected |= is_selected;
        story.caught_at = None;
        (story.fate, story.ended_in) = match track.caller() {
            Some(caller) => (Fate::CaughtUnseen, track.id_of(caller)),
            None => (Fate::Escaped, track.id()),
        };
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        let Some(caught) = caught else { return };
        let is_selected = track.top().is_within_named && self.scope.has_times(at.event.time_ns, 0);
        let story = self.story(track, caught, at.event.time_ns);
        story.is_selected |= is_selected;
        (story.fate, story.ended_in, story.caught_at) = (Fate::Caught, track.id(), Some(SiteId(at.event.subject)));
    }
}

impl Exception {
    fn of(value: &Value, renderer: Renderer<'_>) -> Self {
        let parts = if let Value::Object(object) = value { object.as_exception() } else { None };
        let text =
            |part: Option<&Value>| if let Some(Value::Text(text)) = part { Some(text.to_string_lossy()) } else { None };
        let bare = value.reference().map(|it| Value::Scalar(calltape_format::value::Scalar::Reference(it)));
        Exception {
            r#type: renderer.type_name(value).to_owned(),
            name: renderer.text(bare.as_ref().unwrap_or(value), Detail::Brief),
            message: text(parts.as_ref().map(|parts| parts.message)),
            thrown_at: text(parts.as_ref().map(|parts| parts.thrown_at)),
            called_from: text(parts.as_ref().map(|parts| parts.called_from)),
        }
    }
}

fn cause(exception: &Value) -> Option<&Value> {
    let Value::Object(object) = exception else { return None };
    Some(object.as_exception()?.cause).filter(|cause| cause.reference().is_some())
}

/// Those that escaped come first, then those that touched own code; `only_own` leaves out the rest.
pub fn exceptions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Rows<ExceptionRow>> {
    let scope = Scope::new(reader, filter)?;
    let mut follower = Follower::new(reader, &scope, only_own, limit);
    scan(reader, &scope, None, &mut follower)?;
    follower.into_rows()
}
