//! Remembers the objects of a chunk, so that an unchanged one costs two bytes.
//!
//! A repeat is named by how many objects ago it last stood. In a loop that distance is the same in each round, for
//! long-lived and for fresh objects alike, so LZ4 folds whole rounds into one match.

use crate::buffer::Buffer;
use crate::value::tag;

const SLOT_BITS: u32 = 14;

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    /// The object's latest place among the chunk's objects, from 1. Zero is an empty slot.
    ordinal: u32,
    /// Where its bytes lie in the objects column.
    offset: u32,
}

pub(super) struct Recall {
    slots: Box<[Slot; 1 << SLOT_BITS]>,
    ordinal: u32,
    /// The objects column: each object that could not be recalled, encoded.
    pub objects: Buffer,
}

impl Recall {
    pub fn new() -> Self {
        Recall {
            slots: vec![Slot::default(); 1 << SLOT_BITS].try_into().unwrap_or_else(|_| unreachable!()),
            ordinal: 0,
            objects: Buffer::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.fill(Slot::default());
        self.ordinal = 0;
        self.objects.set_len(0);
    }

    /// Returns the distance to the last use of this type and identity, or adds it to the column and returns zero.
    #[inline(always)]
    pub fn reference(&mut self, bits: u64) -> u32 {
        let distance = self.distance(place_of(bits), bits, |_| true);
        if distance == 0 {
            self.add_reference(bits);
        }
        distance
    }

    #[inline(never)]
    fn add_reference(&mut self, bits: u64) {
        self.objects.tagged(tag::REFERENCE, bits);
    }

    /// The same for an encoded value with a body.
    #[inline(always)]
    pub fn encoded(&mut self, value: &[u8]) -> u32 {
        // References have 56 bits, so the top bit keeps the two kinds of key apart.
        let key = xxhash_rust::xxh3::xxh3_64(value) | 1 << 63;
        // To miss one of these costs far more than a reference, so each has two places, and ousts the longer unused.
        let rank = |place: usize| if self.slots[place].key == key { 0 } else { 1 + self.slots[place].ordinal };
        let (first, second) = (place_of(key), place_of(key) ^ 1);
        let place = std::hint::select_unpredictable(rank(first) <= rank(second), first, second);
        let distance = self.distance(place, key, |earlier| earlier.starts_with(value));
        if distance == 0 {
            self.objects.put(value);
        }
        distance
    }

    #[inline(always)]
    fn distance(&mut self, place: usize, key: u64, is_same: impl FnOnce(&[u8]) -> bool) -> u32 {
        self.ordinal += 1;
        let slot = &mut self.slots[place];
        if slot.key == key && slot.ordinal != 0 && is_same(&self.objects.bytes()[slot.offset as usize..]) {
            return self.ordinal - std::mem::replace(&mut slot.ordinal, self.ordinal);
        }
        *slot = Slot { key, ordinal: self.ordinal, offset: self.objects.len() as u32 };
        0
    }
}

#[inline(always)]
fn place_of(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}
