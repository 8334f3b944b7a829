//! What went wrong in a request. A server answers with 5xx in place of throwing, and a reactive chain passes an error
//! along that may never have been thrown.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::Method;
use calltape_format::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::parts_of;
use super::throwers::{MAX_SEARCHED_CALLS, keys_of};
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::{At, exception_key};
use crate::tree::scan::{Exit, Thrown, Track, Visitor, replay};
use crate::tree::selection::Scope;
use crate::{Call, Filter, Outcome, Reader};

/// No more callers are looked at, since each exit of an overflowed stack throws.
const DEPTH_OF_CLASS_LOADING: usize = 32;

/// The last exception before the answer that own code has met, or that a chain was told of.
pub(super) struct Mishap {
    /// The nearest to where it began.
    pub call: Call,
    pub last: Option<LastException>,
}

pub(crate) enum LastException {
    /// It was thrown or caught there.
    InOwnCode(Value),
    PassedAlong(Value),
}

impl Mishap {
    /// For any other call than a request, and if there is none, it is that call.
    pub fn of(reader: &Reader, top: &Call) -> io::Result<Self> {
        let request = top.served(reader.definitions());
        let answered_ns =
            request.filter(|it| it.status > 0).map_or(u64::MAX, |it| top.start_ns.saturating_add(it.answered_after_ns));
        let roles = MethodTable::new(reader.definitions(), Role::of);
        let (last, last_in_own_code, known, places) = Default::default();
        let mut search = Search { roles, answered_ns, last, last_in_own_code, known, places };
        if request.is_some() && !matches!(top.outcome(), Outcome::Threw(_)) && top.calls <= MAX_SEARCHED_CALLS {
            replay(reader, top, &Scope::new(reader, &Filter::default())?, &mut search)?;
        }
        let Some((_, exception)) = search.last else { return Ok(Mishap { call: top.clone(), last: None }) };
        let places = keys_of(&exception).into_iter().filter_map(|key| search.places.get(&key));
        let call = places.min_by_key(|place| (place.sighting, place.time_ns)).map_or(top.id, |place| place.call);
        let last = match search.last_in_own_code {
            _ if exception.reference().is_none() => None,
            Some((_, key)) if key == exception_key(&exception) => Some(LastException::InOwnCode(exception)),
            _ => Some(LastException::PassedAlong(exception)),
        };
        Ok(Mishap { call: reader.seen(call)?, last })
    }
}

#[derive(Clone, Copy)]
struct Role {
    is_own: bool,
    is_told: bool,
    /// It throws and catches as it searches.
    loads_class: bool,
}

impl Role {
    fn of(method: &Method) -> Self {
        Role { is_own: is_own(method), is_told: is_told(method), loads_class: method.name == "loadClass" }
    }
}

/// Whether a chain gets its errors by this method, or Spring MVC and Jakarta REST those that they answer for.
/// Servers also pass exceptions around that are nobody's failure.
fn is_told(method: &Method) -> bool {
    ["onError", "onFailure", "processHandlerException", "toResponse"].contains(&&*method.name)
        || method.class.starts_with("io.vertx.") && ["fail", "tryFail", "failedFuture"].contains(&&*method.name)
}

/// The one that tells most of an exception's origin comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sighting {
    ThrownNearOwn,
    CaughtByOwn,
    GivenByOwn,
    Thrown,
    Caught,
    GivenToOwn,
    Told,
}

struct Place {
    sighting: Sighting,
    time_ns: u64,
    call: CallId,
}

struct Search {
    roles: MethodTable<Role>,
    answered_ns: u64,
    /// With its time.
    last: Option<(u64, Value)>,
    /// Its time and its key.
    last_in_own_code: Option<(u64, u64)>,
    /// The keys of those that count.
    known: FxHashSet<u64>,
    places: FxHashMap<u64, Place>,
}

impl Search {
    /// Whether the top call is own, and whether its caller is.
    fn owners(&self, track: &Track) -> [bool; 2] {
        let mut frames = track.frames.iter().rev();
        [(); 2].map(|()| {
            frames.next().is_some_and(|it| self.roles.get(it.method).is_own && it.id.recording == track.recording)
        })
    }

    fn see(&mut self, track: &Track, exception: &Value, sighting: Sighting) {
        let (time_ns, call) = (track.time_ns(), track.id());
        let mut callers = track.frames.iter().rev().take(DEPTH_OF_CLASS_LOADING);
        if time_ns > self.answered_ns || callers.any(|it| self.roles.get(it.method).loads_class) {
            return;
        }
        let key = exception_key(exception);
        let is_news = match sighting {
            Sighting::ThrownNearOwn | Sighting::CaughtByOwn | Sighting::Told => true,
            // A stage of a future gets it from the JDK, whose calls are not recorded.
            Sighting::GivenToOwn => !self.known.contains(&key),
            // One that own code has given to `Mono.error` may never be used.
            Sighting::GivenByOwn | Sighting::Thrown | Sighting::Caught => false,
        };
        self.known.extend(is_news.then_some(key));
        if is_news && self.last.as_ref().is_none_or(|(last_ns, _)| *last_ns <= time_ns) {
            self.last = Some((time_ns, exception.clone()));
        }
        if sighting <= Sighting::CaughtByOwn {
            self.last_in_own_code = self.last_in_own_code.max(Some((time_ns, key)));
        }
        // The outermost call that threw leads to the others.
        let is_better = |it: &Place| match sighting {
            Sighting::ThrownNearOwn => it.sighting != sighting || it.time_ns <= time_ns,
            _ => (sighting, time_ns) < (it.sighting, it.time_ns),
        };
        if self.places.get(&key).is_none_or(is_better) {
            self.places.insert(key, Place { sighting, time_ns, call });
        }
    }
}

impl Visitor for Search {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        let ([is_own, has_own_caller], is_told) = (self.owners(track), self.roles.get(track.top().method).is_told);
        let sightings = [
            (has_own_caller && !is_own, Sighting::GivenByOwn),
            (is_own, Sighting::GivenToOwn),
            (is_told, Sighting::Told),
        ];
        for (_, sighting) in sightings.into_iter().filter(|(applies, _)| *applies) {
            at.values().filter(|it| parts_of(it).is_some()).for_each(|it| self.see(track, &it, sighting));
        }
    }

    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if let Some(thrown) = &exit.thrown {
            let sighting = if self.owners(track).contains(&true) { Sighting::ThrownNearOwn } else { Sighting::Thrown };
            self.see(track, &thrown.exception, sighting);
        }
    }

    fn mark(&mut self, track: &mut Track, _: At<'_>, caught: Option<&Thrown>) {
        if let Some(caught) = caught {
            let sighting = if self.owners(track)[0] { Sighting::CaughtByOwn } else { Sighting::Caught };
            self.see(track, &caught.exception, sighting);
        }
    }
}
