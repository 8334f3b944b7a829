//! The memory in which a thread counts calls without crossing. The probe's `Counts` does what [`Sheet::count`],
//! [`Sheet::push`] and [`leave`] do here.
//!
//! ```text
//! word 0     1       2        3          8       LIST      FRAMES
//!    | top | limit | listed | counters | lines | list    | frames |
//! ```
//!
//! `frames` has the counted calls that are open. Such a call's token is negative, and has the offset of its frame
//! among all sheets. `top` is the next token, and none is given from `limit` on.
//!
//! `counters` is the address of a word for each id. It is the count since the last event, and `list` has the ids whose
//! count is not zero. The probe may go on counting where the word is positive, or [`ARMED`].
//!
//! Nothing here trusts a word: a frame may outlive its recording, and so write to a sheet that is another's by then.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::MethodId;
use memmap2::MmapMut;
use parking_lot::Mutex;

use super::Token;
use crate::policy::Alarm;

pub mod layout {
    pub const SHEET_WORDS: usize = 1 << 14;
    pub const SHEETS: usize = 128;
    pub const TOP: usize = 0;
    pub const LIMIT: usize = 1;
    pub const LISTED: usize = 2;
    pub const COUNTERS: usize = 3;
    pub const LINES: usize = 8;
    pub const LINE_WORDS: usize = 512;
    pub const LIST: usize = LINES + LINE_WORDS;
    pub const LIST_WORDS: usize = 4096;
    pub const FRAMES: usize = LIST + LIST_WORDS;
    /// Higher ones have no counter. Only the pages that are used take memory.
    pub const IDS: usize = 1 << 21;
    /// A counter at zero that the probe may use.
    pub const ARMED: i64 = i64::MIN;
    /// In the list: the id is a site's.
    pub const WRITE: u32 = 1 << 30;
}
use layout::*;

const WORD: usize = size_of::<i64>();
/// A token has this many bytes of offset, and above those its sheet's generation.
pub const ALL_BYTES: usize = SHEETS * SHEET_WORDS * WORD;
const GENERATIONS: usize = (1 << 31) / ALL_BYTES;
/// Threads that a test has left behind must not take the sheets of later tests.
const KEPT_FOR_TRUNKS: usize = 32;

static WORDS: [[AtomicI64; SHEET_WORDS]; SHEETS] = [const { [const { AtomicI64::new(0) }; _] }; _];
static POOL: Mutex<Pool> = Mutex::new(Pool { made: 0, free: Vec::new() });

struct Pool {
    made: usize,
    free: Vec<Parts>,
}

#[derive(Clone, Copy)]
struct Parts {
    index: usize,
    /// It changes when frames were given up that may yet end, so that their tokens no longer fit.
    generation: usize,
    counters: &'static [AtomicI64],
}

/// An open call that was counted. The upper half of its word is the token with which its exit crosses, or zero.
#[derive(Clone, Copy)]
pub struct Frame {
    pub method: MethodId,
    pub flags: u32,
    pub crosses_with: Token,
}

impl Frame {
    /// It has got its entry on the tape after all, and so have the frames beneath it.
    pub const WRITTEN: u32 = 1 << 31;
    /// It would have no row anyway, and is not in the counts.
    pub const HIDDEN: u32 = 1 << 30;
    /// It is an assertion, or lies within one.
    pub const ASSERTS: u32 = 1 << 29;
    const FLAGS: u32 = Self::WRITTEN | Self::HIDDEN | Self::ASSERTS;

    pub fn has(self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn of_word(word: i64) -> Self {
        let low = word as u32;
        Frame {
            method: MethodId(low & !Self::FLAGS),
            flags: low & Self::FLAGS,
            crosses_with: Token((word >> 32) as i32),
        }
    }

    fn word(self) -> i64 {
        i64::from(self.crosses_with.0) << 32 | i64::from(self.flags | self.method.0)
    }
}

pub struct Sheet {
    parts: Parts,
    words: &'static [AtomicI64; SHEET_WORDS],
    has_given_up_frames: bool,
    /// Those that the probe may count.
    armed: Vec<u32>,
}

pub fn address_of_sheets() -> usize {
    WORDS.as_ptr().expose_provenance()
}

/// Ends a counted call and all within it. It returns the token with which the exit has to cross, or zero.
pub fn leave(token: Token) -> Token {
    let word = (token.0 as usize % ALL_BYTES) / WORD;
    let (words, token) = (&WORDS[word / SHEET_WORDS], i64::from(token.0));
    if !(1..(SHEET_WORDS * WORD) as i64).contains(&words[TOP].load(Relaxed).wrapping_sub(token)) {
        return Token(0);
    }
    words[TOP].store(token, Relaxed);
    Frame::of_word(words[word % SHEET_WORDS].load(Relaxed)).crosses_with
}

#[allow(unsafe_code)]
fn new_counters() -> Option<&'static [AtomicI64]> {
    let memory = Box::leak(Box::new(MmapMut::map_anon(IDS * WORD).ok()?));
    // SAFETY: the pages are zeroed and aligned, stay mapped for good, and are reached in no other way.
    Some(unsafe { std::slice::from_raw_parts(memory.as_mut_ptr().cast(), IDS) })
}

impl Sheet {
    /// Returns nothing if all are taken.
    pub fn borrow(is_for_trunk: bool) -> Option<Self> {
        let mut pool = POOL.lock();
        let left = SHEETS - pool.made + pool.free.len();
        (left > if is_for_trunk { 0 } else { KEPT_FOR_TRUNKS }).then_some(())?;
        let parts = pool.free.pop().or_else(|| {
            let parts = Parts { index: pool.made, generation: 0, counters: new_counters()? };
            pool.made += 1;
            Some(parts)
        })?;
        let sheet = Sheet { parts, words: &WORDS[parts.index], has_given_up_frames: false, armed: Vec::new() };
        sheet.words[COUNTERS].store(parts.counters.as_ptr().expose_provenance() as i64, Relaxed);
        sheet.set_height(0);
        sheet.silence_alarm();
        Some(sheet)
    }

    /// For the probe.
    pub fn address(&self) -> usize {
        self.words.as_ptr().expose_provenance()
    }

    pub fn alarm(&self) -> Alarm {
        Alarm(&self.words[LIMIT])
    }

    /// Returns whether it had rung.
    pub fn silence_alarm(&self) -> bool {
        let limit = i64::from(self.token_at(Self::MAX_HEIGHT).0);
        self.words[LIMIT].load(Relaxed) != limit && self.words[LIMIT].swap(limit, Relaxed) == Alarm::RUNG
    }

    const MAX_HEIGHT: usize = SHEET_WORDS - FRAMES - 1;

    fn token_at(&self, height: usize) -> Token {
        let Parts { index, generation, .. } = self.parts;
        Token(i32::MIN | (generation * ALL_BYTES + (index * SHEET_WORDS + FRAMES + height) * WORD) as i32)
    }

    fn height_at(&self, token: i64) -> usize {
        token.wrapping_sub(self.token_at(0).0.into()) as usize / WORD
    }

    /// How many frames are open.
    #[inline]
    pub fn height(&self) -> usize {
        self.height_at(self.words[TOP].load(Relaxed)).min(Self::MAX_HEIGHT)
    }

    /// How many lie beneath the frame with this token, if that is open.
    pub fn height_of(&self, token: Token) -> Option<usize> {
        Some(self.height_at(token.0.into())).filter(|height| *height < self.height())
    }

    fn set_height(&self, height: usize) {
        self.words[TOP].store(self.token_at(height).0.into(), Relaxed);
    }

    /// Ends frames whose exits were not seen.
    pub fn give_up_frames_from(&mut self, height: usize) {
        if height < self.height() {
            self.has_given_up_frames = true;
            self.set_height(height);
        }
    }

    pub fn frame(&self, height: usize) -> Frame {
        Frame::of_word(self.words[FRAMES + height].load(Relaxed))
    }

    /// A frame stays where it was until the next is pushed.
    pub fn last_left(&self) -> Frame {
        self.frame(self.height())
    }

    pub fn set_frame(&self, height: usize, frame: Frame) {
        self.words[FRAMES + height].store(frame.word(), Relaxed);
    }

    /// Whether it takes one more count and one more frame.
    pub fn has_room_for(&self, id: u32) -> bool {
        (id as usize) < IDS && self.listed() < LIST_WORDS && self.height() < Self::MAX_HEIGHT
    }

    pub fn push(&self, frame: Frame) -> Token {
        let height = self.height();
        self.set_frame(height, frame);
        self.set_height(height + 1);
        self.token_at(height)
    }

    #[inline]
    pub fn listed(&self) -> usize {
        (self.words[LISTED].load(Relaxed) as usize).min(LIST_WORDS)
    }

    /// Adds one. `kind` is zero or [`WRITE`]. If it `arms`, the probe counts the next ones.
    pub fn count(&mut self, id: u32, kind: u32, arms: bool) {
        let counter = &self.parts.counters[id as usize];
        let (count, was_armed) = read(counter);
        if count == 0 {
            self.words[LIST + self.listed()].store((id | kind).into(), Relaxed);
            self.words[LISTED].store(self.listed() as i64 + 1, Relaxed);
        }
        write(counter, count + 1, arms || was_armed);
        self.armed.extend((arms && !was_armed).then_some(id));
    }

    /// Takes back the count of a call that gets its own entry. [`Self::take_counts`] must follow.
    pub fn uncount(&self, method: MethodId) {
        if let Some(counter) = self.parts.counters.get(method.0 as usize) {
            let (count, is_armed) = read(counter);
            write(counter, count.saturating_sub(1), is_armed);
        }
    }

    /// Gives each id, with its kind, and its count, in the order of their first counts.
    pub fn take_counts(&self, mut take: impl FnMut(u32, u64)) {
        for listed in &self.words[LIST..][..self.listed()] {
            let listed = listed.load(Relaxed) as u32;
            let counter = &self.parts.counters[listed as usize % IDS];
            let (count, is_armed) = read(counter);
            write(counter, 0, is_armed);
            if count > 0 {
                take(listed, count);
            }
        }
        self.words[LISTED].store(0, Relaxed);
    }

    /// The probe asks again about each method and site.
    pub fn disarm(&mut self) {
        for id in self.armed.drain(..) {
            let counter = &self.parts.counters[id as usize];
            write(counter, read(counter).0, false);
        }
    }

    /// The probe will not report that line again, unless another takes its place.
    pub fn note_line(&self, method: MethodId, line: u16) {
        self.words[LINES + usize::from(line) % LINE_WORDS].store(i64::from(method.0) << 16 | i64::from(line), Relaxed);
    }

    pub fn forget_lines(&self) {
        self.words[LINES..LIST].iter().for_each(|line| line.store(0, Relaxed));
    }
}

impl Drop for Sheet {
    fn drop(&mut self) {
        self.take_counts(|_, _| {});
        self.disarm();
        self.give_up_frames_from(0);
        let generation = (self.parts.generation + usize::from(self.has_given_up_frames)) % GENERATIONS;
        POOL.lock().free.push(Parts { generation, ..self.parts });
    }
}

/// A counter's count, and whether it is armed.
fn read(counter: &AtomicI64) -> (u64, bool) {
    match counter.load(Relaxed) {
        ARMED => (0, true),
        word => (word.unsigned_abs(), word > 0),
    }
}

fn write(counter: &AtomicI64, count: u64, is_armed: bool) {
    let word = match (count, is_armed) {
        (0, true) => ARMED,
        (_, true) => count as i64,
        (_, false) => -(count as i64),
    };
    counter.store(word, Relaxed);
}
