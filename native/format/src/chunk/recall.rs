//! Remembers the objects of a chunk, so that an unchanged one costs two bytes.
//!
//! A repeat is named by how many objects ago it last stood. In a loop that distance is the same in each round, for
//! long-lived and for fresh objects alike, so LZ4 folds whole rounds into one match.

use crate::value::tag;
use crate::wire::put_varint;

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
    pub objects: Vec<u8>,
}

impl Recall {
    pub fn new() -> Self {
        Recall {
            slots: vec![Slot::default(); 1 << SLOT_BITS].try_into().unwrap_or_else(|_| unreachable!()),
            ordinal: 0,
            objects: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.fill(Slot::default());
        self.ordinal = 0;
        self.objects.clear();
    }

    /// Returns the distance to the last use of this type and identity, or adds it to the column and returns zero.
    #[inline(always)]
    pub fn reference(&mut self, bits: u64) -> u32 {
        let distance = self.distance(bits, |_| true);
        if distance == 0 {
            self.add_reference(bits);
        }
        distance
    }

    #[inline(never)]
    fn add_reference(&mut self, bits: u64) {
        self.objects.push(tag::REFERENCE);
        put_varint(&mut self.objects, bits);
    }

    /// The same for an encoded value with a body.
    #[inline(never)]
    pub fn encoded(&mut self, value: &[u8]) -> u32 {
        // References have 56 bits, so the top bit keeps the two kinds of key apart.
        let key = xxhash_rust::xxh3::xxh3_64(value) | 1 << 63;
        let distance = self.distance(key, |earlier| earlier.starts_with(value));
        if distance == 0 {
            self.objects.extend_from_slice(value);
        }
        distance
    }

    #[inline(always)]
    fn distance(&mut self, key: u64, is_same: impl FnOnce(&[u8]) -> bool) -> u32 {
        self.ordinal += 1;
        let slot = &mut self.slots[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize];
        if slot.key == key && slot.ordinal != 0 && is_same(&self.objects[slot.offset as usize..]) {
            return self.ordinal - std::mem::replace(&mut slot.ordinal, self.ordinal);
        }
        *slot = Slot { key, ordinal: self.ordinal, offset: self.objects.len() as u32 };
        0
    }
}
