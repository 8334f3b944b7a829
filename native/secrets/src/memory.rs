//! What has been learnt of texts, as hashes in tables of a fixed size. Any thread may use it, and none waits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use xxhash_rust::xxh3::xxh3_64;

use crate::text::{Span, Text};

/// A shorter text is too often something else as well.
pub(crate) const SHORTEST: usize = 8;
/// A longer one is known by so many characters.
const LONGEST: usize = SHORTEST + 63;
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// All zeros at first, so only the pages that are used take memory.
#[repr(align(64))]
pub struct Memory {
    /// By the first characters of a secret: a bit for each length that such a one has.
    lengths: [AtomicU64; 1 << 13],
    /// A full row forgets one. That begins at some 10,000 secrets.
    secrets: Hashes<{ 1 << 13 }>,
    /// For each string that is known by its identity: one for its text, and one for both. A parser has many, which must
    /// not push out the secrets.
    strings: Hashes<{ 1 << 11 }>,
    /// Texts that held no secret and named none, in the current edition. Most texts are passed on many times.
    harmless: [[AtomicU64; 4]; 1 << 12],
    edition: AtomicU64,
}

#[repr(C, align(64))]
struct Hashes<const ROWS: usize> {
    rows: [[AtomicU64; 8]; ROWS],
    count: AtomicU64,
}

/// Where a remembered text is a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Also within a longer one.
    Anywhere,
    Alone,
}

/// Stands for a text, and for all that was known when it was looked at.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(u64);

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}

impl Memory {
    pub const fn new() -> Self {
        Memory {
            lengths: [const { AtomicU64::new(0) }; _],
            secrets: Hashes::new(),
            strings: Hashes::new(),
            harmless: [const { [const { AtomicU64::new(0) }; _] }; _],
            edition: AtomicU64::new(0),
        }
    }

    /// Returns whether it is new.
    pub(crate) fn remember(&self, secret: &[u8], reach: Reach) -> bool {
        let Some(lengths) = self.lengths_of(secret) else { return false };
        let secret = &secret[..secret.len().min(LONGEST)];
        let (hash, bit) = (xxh3_64(secret) ^ reach as u64, 1 << (secret.len() - SHORTEST));
        if lengths.load(Acquire) & bit != 0 && self.secrets.has(hash) {
            return false;
        }
        self.secrets.insert(hash);
        if reach == Reach::Anywhere {
            self.secrets.insert(hash_of_beginning(secret));
        }
        lengths.fetch_or(bit, Release);
        self.doubt_harmless();
        true
    }

    /// The remembered secret that begins at `start`.
    pub(crate) fn secret_at(&self, text: Text<'_>, start: usize) -> Option<Span> {
        let rest = text.from(start);
        let mut lengths = self.lengths_of(rest).filter(|_| !self.secrets.is_empty())?.load(Acquire);
        while lengths != 0 {
            let bit = lengths.ilog2();
            lengths ^= 1 << bit;
            let length = SHORTEST + bit as usize;
            match rest.get(..length) {
                Some(secret) if self.knows(secret, start == 0 && (length == LONGEST || length == rest.len())) => {
                    return Some(start..if length == LONGEST { text.bytes.len() } else { start + length });
                }
                None if text.is_cut && self.secrets.has(hash_of_beginning(rest)) => {
                    return Some(start..text.bytes.len());
                }
                _ => {}
            }
        }
        None
    }

    pub(crate) fn remember_string(&self, text: &[u8], identity: u32) {
        let hash = hash_of_string(text);
        self.strings.insert(with_identity(hash, identity));
        if !self.strings.has(hash) {
            self.strings.insert(hash);
            self.doubt_harmless();
        }
    }

    pub(crate) fn has_string_like(&self, text: &[u8]) -> bool {
        !self.strings.is_empty() && self.strings.has(hash_of_string(text))
    }

    /// It takes a text that [`Self::has_string_like`]. Without an identity, a string cannot be told from an equal one.
    pub(crate) fn has_string(&self, text: &[u8], identity: u32) -> bool {
        let hash = hash_of_string(text);
        identity == 0 || [identity, 0].iter().any(|&it| self.strings.has(with_identity(hash, it)))
    }

    #[inline(always)]
    pub(crate) fn fingerprint(&self, bytes: &[u8], variant: u64) -> Fingerprint {
        Fingerprint(xxh3_64(bytes) ^ (self.edition.load(Acquire) << 2 | variant).wrapping_mul(ODD))
    }

    #[inline(always)]
    pub(crate) fn is_harmless(&self, Fingerprint(hash): Fingerprint) -> bool {
        self.harmless[hash as usize % self.harmless.len()].iter().any(|place| place.load(Relaxed) == hash)
    }

    pub(crate) fn note_harmless(&self, Fingerprint(hash): Fingerprint) {
        // The newest comes first, and the oldest drops out.
        self.harmless[hash as usize % self.harmless.len()].iter().fold(hash, |newer, place| {
            let older = place.load(Relaxed);
            place.store(newer, Relaxed);
            older
        });
    }

    pub(crate) fn doubt_harmless(&self) {
        self.edition.fetch_add(1, Release);
    }

    fn knows(&self, secret: &[u8], is_alone: bool) -> bool {
        let hash = xxh3_64(secret);
        self.secrets.has(hash ^ Reach::Anywhere as u64) || is_alone && self.secrets.has(hash ^ Reach::Alone as u64)
    }

    fn lengths_of(&self, text: &[u8]) -> Option<&AtomicU64> {
        let start = u64::from_le_bytes(*text.first_chunk()?).wrapping_mul(ODD);
        Some(&self.lengths[(start >> (64 - self.lengths.len().ilog2())) as usize])
    }
}

impl<const ROWS: usize> Hashes<ROWS> {
    const fn new() -> Self {
        Hashes { rows: [const { [const { AtomicU64::new(0) }; _] }; _], count: AtomicU64::new(0) }
    }

    fn is_empty(&self) -> bool {
        self.count.load(Relaxed) == 0
    }

    fn has(&self, hash: u64) -> bool {
        self.row_of(hash).iter().any(|place| place.load(Relaxed) == hash)
    }

    fn insert(&self, hash: u64) {
        if self.has(hash) {
            return;
        }
        let (row, count) = (self.row_of(hash), self.count.fetch_add(1, Relaxed) as usize);
        if !row.iter().any(|place| place.compare_exchange(0, hash, Relaxed, Relaxed).is_ok()) {
            row[count % row.len()].store(hash, Relaxed);
        }
    }

    fn row_of(&self, hash: u64) -> &[AtomicU64; 8] {
        &self.rows[hash as usize % ROWS]
    }
}

/// By its start, since one string may be cut at different lengths.
fn hash_of_string(text: &[u8]) -> u64 {
    xxh3_64(&text[..text.len().min(LONGEST)])
}

fn with_identity(hash: u64, identity: u32) -> u64 {
    hash ^ (u64::from(identity) + 1).wrapping_mul(ODD)
}

/// By which a secret is known where a cut has taken its end.
fn hash_of_beginning(secret: &[u8]) -> u64 {
    !xxh3_64(&secret[..SHORTEST])
}
