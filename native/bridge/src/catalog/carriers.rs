//! The methods and the sites of writes whose values are likely to hold a secret. Once they are counted, those values are
//! searched for longer than others. Like the secrets themselves, they stay from one attach to the next.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::MethodId;
use calltape_format::ring::MAX_SUBJECT;
use calltape_secrets::Sighting;

/// So many calls may end between two entries before one of them is forgotten.
const TRAIL_DEPTHS: usize = 64;
const WORDS: usize = MAX_SUBJECT as usize / 64 + 1;

/// A bit for each id. Only the pages that are used take memory.
static CARRIERS: [AtomicU64; WORDS] = [const { AtomicU64::new(0) }; WORDS];

thread_local! {
    static TRAIL: Trail = const { Trail { methods: [const { Cell::new(0) }; _], last_depth: Cell::new(0) } };
}

/// An exit does not tell its method, and should not pay for finding out. So the next entry looks back.
struct Trail {
    /// The last that was called from each depth.
    methods: [Cell<u32>; TRAIL_DEPTHS],
    last_depth: Cell<usize>,
}

pub fn has(id: u32) -> bool {
    CARRIERS.get(id as usize / 64).is_some_and(|word| word.load(Relaxed) >> (id % 64) & 1 != 0)
}

fn add(id: u32) {
    if let Some(word) = CARRIERS.get(id as usize / 64).filter(|_| !has(id)) {
        word.fetch_or(1 << (id % 64), Relaxed);
    }
}

/// Settings come in maps, and any one may be the first with a secret. Libraries pass too many around to search them.
pub fn add_if_own_map(id: u32, is_own: bool, descriptor: &str) {
    let taken = descriptor.split(')').next().unwrap_or_default();
    if is_own && ["Ljava/util/Map;", "Ljava/util/HashMap;"].iter().any(|map| taken.contains(map)) {
        add(id);
    }
}

/// Comes before each entry where there may be a budget. It takes the depth of the caller.
#[inline(always)]
pub fn note_entry(method: MethodId, depth: u32) {
    look_back(depth);
    TRAIL.with(|trail| {
        trail.methods[depth as usize % TRAIL_DEPTHS].set(method.0);
        trail.last_depth.set(depth as usize);
    });
}

/// For work that encodes values of this id alone, within the call at this depth.
pub fn watch(id: u32, depth: u32, work: impl FnOnce()) -> Sighting {
    look_back(depth);
    work();
    let sighting = Sighting::take();
    if sighting != Sighting::None {
        add(id);
    }
    sighting
}

#[inline(always)]
fn look_back(depth: u32) {
    if Sighting::take() != Sighting::None {
        add_recent_calls(depth as usize);
    }
}

/// The secret was in the last entry, or in the result of a call that has ended since.
#[cold]
fn add_recent_calls(depth: usize) {
    TRAIL.with(|trail| {
        let last = trail.last_depth.get();
        (depth.min(last)..=last).take(TRAIL_DEPTHS).for_each(|at| add(trail.methods[at % TRAIL_DEPTHS].get()));
    });
}
