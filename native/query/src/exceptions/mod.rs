//! One row for each exception, however many calls it passed through.

mod readers;

use std::io;
use std::num::NonZeroUsize;

use calltape_format::value::Value;
use calltape_format::{CallId, SiteId};
use lru::LruCache;
use readers::{Instant, Read, Reading, first_reads};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::answer::{Least, Ordered};
use crate::call::site;
use crate::landmark::is_own;
use crate::method_table::MethodTable;
use crate::render::{Detail, Renderer};
use crate::scan::{At, Exit, Thrown, Track, Visitor, exception_key, scan};
use crate::scope::Scope;
use crate::{CallBrief, Filter, Reader, Rows};

/// An exception's story is taken to be over once this many others have been seen since.
const FOLLOWED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// So many exceptions that ended tasks share one search for their readers.
const SEARCHED_AT_ONCE: usize = 1 << 16;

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
    /// The call that caught or received it, or the last that it left.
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
    /// It ended a task, and no recorded call was seen to read it.
    Unread,
    /// It ended a task, and a recorded call later took or returned it as a value.
    Received,
}

impl Ordered for ExceptionRow {
    fn order(&self) -> (u8, i64) {
        (rank(self.fate, self.own), self.origin.unix_ns)
    }
}

impl Fate {
    /// Nothing that was recorded dealt with it.
    fn is_loose(self) -> bool {
        matches!(self, Fate::Escaped | Fate::Unread)
    }
}

fn rank(fate: Fate, is_own: bool) -> u8 {
    u8::from(!fate.is_loose()) << 2 | u8::from(!is_own) << 1 | u8::from(fate == Fate::Wrapped)
}

/// Its events may be played out of order, if they lie in several recordings.
struct Story {
    exception: Value,
    key: u64,
    first: Instant,
    last: Instant,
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
    /// They ended tasks, and wait for the search for their readers.
    in_doubt: Vec<Story>,
    error: Option<io::Error>,
    ended: Least<(u8, u64), Story>,
    pub escaped: u64,
    pub unread: u64,
    pub in_libraries: u64,
}

impl<'a> Follower<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, only_own: bool, limit: usize) -> Self {
        let (own, followed) = (MethodTable::new(reader.definitions(), is_own), LruCache::new(FOLLOWED));
        Follower {
            reader,
            scope,
            own,
            only_own,
            followed,
            in_doubt: Vec::new(),
            error: None,
            ended: Least::new(limit),
            escaped: 0,
            unread: 0,
            in_libraries: 0,
        }
    }

    fn begin(&mut self, track: &Track, thrown: &Thrown, now: Instant) {
        let mut story = Story {
            exception: thrown.exception.clone(),
            key: thrown.key,
            first: now,
            last: now,
            origin: track.id(),
            calls_left: 0,
            is_own: false,
            is_selected: false,
            fate: Fate::Caught,
            ended_in: track.id(),
            caught_at: None,
            wrapped_in: None,
        };
        if let Some(cause) = cause(&thrown.exception).and_then(|cause| self.followed.get_mut(&exception_key(cause))) {
            cause.wrapped_in = Some(Renderer(self.reader.definitions()).name(&thrown.exception));
            cause.fate = if cause.fate == Fate::Escaped { Fate::Escaped } else { Fate::Wrapped };
            story.is_own = cause.is_own;
        }
        if let Some((_, oldest)) = self.followed.push(thrown.key, story) {
            self.end(oldest);
        }
    }

    /// `end` is what became of it, unless something later is known.
    fn follow(
        &mut self,
        track: &mut Track,
        thrown: &Thrown,
        time_ns: u64,
        end: (Fate, CallId, Option<SiteId>),
    ) -> &mut Story {
        let now = Instant::of(track, time_ns);
        if !self.followed.contains(&thrown.key) {
            self.begin(track, thrown, now);
        }
        let story = self.followed.get_mut(&thrown.key).expect("it was just put there");
        story.is_own |= self.own.get(track.top().method);
        if time_ns < story.first.time_ns {
            (story.first, story.origin) = (now, track.id());
        }
        if time_ns >= story.last.time_ns {
            (story.last, (story.fate, story.ended_in, story.caught_at)) = (now, end);
        }
        story
    }

    fn end(&mut self, story: Story) {
        match story.fate {
            _ if !story.is_selected => {}
            Fate::Unread => self.in_doubt.push(story),
            _ => self.count(story),
        }
        if self.in_doubt.len() == SEARCHED_AT_ONCE {
            self.error = self.settle_doubts().err().or(self.error.take());
        }
    }

    fn settle_doubts(&mut self) -> io::Result<()> {
        let stories = std::mem::take(&mut self.in_doubt);
        let ends: FxHashMap<_, _> = stories.iter().map(|story| (story.key, story.last)).collect();
        let reads = if ends.is_empty() { FxHashMap::default() } else { first_reads(self.reader, &ends)? };
        for mut story in stories {
            if let Some(Read { call, how, .. }) = reads.get(&story.key) {
                story.ended_in = *call;
                match how {
                    Reading::Caught(site) => (story.fate, story.caught_at) = (Fate::Caught, Some(*site)),
                    Reading::Received => story.fate = Fate::Received,
                    Reading::CauseOf(wrapper) => {
                        story.wrapped_in = Some(Renderer(self.reader.definitions()).name(wrapper));
                        story.fate = Fate::Wrapped;
                    }
                }
            }
            self.count(story);
        }
        Ok(())
    }

    fn count(&mut self, story: Story) {
        let is_loose = story.fate.is_loose();
        self.escaped += u64::from(story.fate == Fate::Escaped);
        self.unread += u64::from(story.fate == Fate::Unread);
        self.in_libraries += u64::from(!is_loose && !story.is_own);
        if is_loose || story.is_own || !self.only_own {
            self.ended.offer((rank(story.fate, story.is_own), story.first.time_ns), || story);
        }
    }

    pub fn end_all(&mut self) -> io::Result<()> {
        while let Some((_, story)) = self.followed.pop_lru() {
            self.end(story);
        }
        self.error.take().map_or_else(|| self.settle_doubts(), Err)
    }

    pub fn into_rows(mut self) -> io::Result<Rows<ExceptionRow>> {
        self.end_all()?;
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
        let is_selected = track.is_in_scope(self.scope) && exit.is_in_time && self.scope.times.contains(&time_ns);
        let (fate, ended_in) = match track.caller() {
            _ if track.is_in_task_root() => (Fate::Unread, track.id()),
            Some(caller) => (Fate::CaughtUnseen, caller.id),
            None => (Fate::Escaped, track.id()),
        };
        let story = self.follow(track, thrown, time_ns, (fate, ended_in, None));
        story.calls_left += 1;
        story.is_selected |= is_selected;
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        let Some(caught) = caught else { return };
        let is_selected = track.is_in_scope(self.scope) && self.scope.has_times(at.event.time_ns, 0);
        let end = (Fate::Caught, track.id(), Some(SiteId(at.event.subject)));
        self.follow(track, caught, at.event.time_ns, end).is_selected |= is_selected;
    }
}

impl Exception {
    pub(crate) fn of(value: &Value, renderer: Renderer<'_>) -> Self {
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

/// Those that escaped or went unread come first, then those that touched own code; `only_own` leaves out the rest.
pub fn exceptions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Rows<ExceptionRow>> {
    let scope = Scope::new(reader, filter)?;
    let mut follower = Follower::new(reader, &scope, only_own, limit);
    scan(reader, &scope, None, &mut follower)?;
    follower.into_rows()
}
