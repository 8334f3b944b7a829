//! How much of a value is recorded. The encoder cuts a snapshot to these limits, and readers copy no more than it keeps.

use calltape_format::value::MAX_NESTING;
use calltape_names::Primitive;
use calltape_options::Options;
use calltape_secrets::SecretNames;

use crate::Slot;

/// For exception messages and SQL.
const LONG_TEXT: usize = 8192;
/// A card's number, in groups.
pub(crate) const LOOKAHEAD: usize = 24;
const LEAST_STEPS: usize = 2000;
const STEPS_PER_ITEM: usize = 40;
/// Once an event's values take this much, the rest are cut short. Twice this must fit a ring record.
pub const EVENT_BYTES: usize = 380 << 10;

pub struct Limits {
    pub text: usize,
    pub long_text: usize,
    pub array_items: usize,
    /// For arrays of bytes and characters.
    array_text: usize,
    pub collection_items: usize,
    pub field_depth: u8,
    /// For each argument or result. A step is one JNI read or so.
    pub steps: u32,
}

impl Limits {
    /// Of a class or an enum's constant.
    pub const MAX_NAME: usize = 1000;
    /// A library's object shows the fields of those that it holds, but no further ones.
    const MAX_VALUES: u8 = 2;
    /// A list of maps of lists of arrays, say. A deeper container shows only its size.
    pub const MAX_CONTAINERS: u8 = 4;
    /// Causes and suppressed exceptions nest no deeper. It also ends a cycle of them.
    pub const MAX_CAUSES: u8 = 12;
    pub const MAX_SUPPRESSED: usize = 10;
    /// A longer chain of wrappers and views is recorded by identity, so that the native stack stays small.
    pub const MAX_WRAPPERS: u8 = 16;

    pub fn of(options: &Options) -> Self {
        let array_items = options.max_array_items.unwrap_or(Options::DEFAULT_MAX_ITEMS);
        let items = array_items.max(options.max_collection_items);
        Limits {
            text: options.max_string_length,
            long_text: options.max_string_length.max(LONG_TEXT),
            array_items,
            array_text: options.max_array_items.unwrap_or(options.max_string_length),
            collection_items: options.max_collection_items,
            field_depth: options.field_depth as u8,
            steps: (LEAST_STEPS * options.field_depth).max(items * STEPS_PER_ITEM) as u32,
        }
    }

    /// How many characters of a string are kept.
    #[inline(always)]
    pub fn text_in(&self, slot: Slot) -> usize {
        if slot == Slot::LongText { self.long_text } else { self.text }
    }

    /// How many are copied, since any string may be a key, and a secret that begins before the cut is told by its end.
    pub fn copied_text_in(&self, slot: Slot) -> usize {
        (self.text_in(slot) + LOOKAHEAD).max(SecretNames::LONGEST_KEY)
    }

    /// How many items of an array are copied.
    pub fn copied_of(&self, element: Primitive) -> usize {
        self.most_of(element) + if matches!(element, Primitive::Byte | Primitive::Char) { LOOKAHEAD } else { 0 }
    }

    /// How many are kept.
    #[inline(always)]
    pub fn most_of(&self, element: Primitive) -> usize {
        if matches!(element, Primitive::Byte | Primitive::Char) { self.array_text } else { self.array_items }
    }
}

/// Where a value lies inside the argument or result that holds it.
#[derive(Clone, Copy)]
pub struct Level {
    nesting: u8,
    /// The objects around it whose fields are being read.
    field_depth: u8,
    /// The containers around it, since the nearest such object.
    containers: u8,
    /// The exceptions around it.
    causes: u8,
    /// The objects of libraries around it.
    values: u8,
}

impl Level {
    pub const TOP: Level = Level { nesting: 0, field_depth: 0, containers: 0, causes: 0, values: 0 };

    /// The probe has a level in one `int`, where each count goes up in these steps.
    pub const FIELD_STEP: i32 = 1;
    pub const CONTAINER_STEP: i32 = 1 << 8;
    pub const CAUSE_STEP: i32 = 1 << 16;

    pub fn of_probe(level: i32) -> Self {
        let [field_depth, containers, causes] =
            [Self::FIELD_STEP, Self::CONTAINER_STEP, Self::CAUSE_STEP].map(|step| (level / step) as u8);
        Level { nesting: 0, field_depth, containers, causes, values: 0 }
    }

    pub fn is_top(self) -> bool {
        self.nesting == 0
    }

    /// Whether an object here may have parts at all. The margin is for the parts of parts that are not counted.
    #[inline(always)]
    pub fn may_open(self) -> bool {
        usize::from(self.nesting) < MAX_NESTING - 4
    }

    #[inline(always)]
    pub fn in_part(self) -> Level {
        Level { nesting: self.nesting + 1, ..self }
    }

    #[inline(always)]
    pub fn in_field(self, limits: &Limits) -> Option<Level> {
        (self.field_depth < limits.field_depth).then_some(Level {
            field_depth: self.field_depth + 1,
            containers: 0,
            ..self.in_part()
        })
    }

    /// A library's object shows its fields where an own one would, and so do the own ones in them.
    pub fn in_value(self, limits: &Limits) -> Option<Level> {
        let may_open = self.field_depth < limits.field_depth && self.values < Limits::MAX_VALUES;
        may_open.then_some(Level { values: self.values + 1, ..self.in_part() })
    }

    pub fn in_cause(self) -> Option<Level> {
        (self.causes < Limits::MAX_CAUSES).then_some(Level { causes: self.causes + 1, ..self.in_part() })
    }

    /// Returns nothing where a container would show no items.
    pub fn in_holder(self) -> Option<Level> {
        (self.containers < Limits::MAX_CONTAINERS).then(|| self.in_container())
    }

    /// For a reader, which has to look into a holder one level deeper to tell whether it is empty.
    pub fn to_read_holder(self) -> Option<Level> {
        (self.containers <= Limits::MAX_CONTAINERS).then(|| self.in_container())
    }

    #[inline(always)]
    pub fn in_container(self) -> Level {
        Level { containers: self.containers + 1, ..self.in_part() }
    }

    /// The items to take of a container here.
    #[inline(always)]
    pub fn window(self, limits: &Limits, most: usize) -> Window {
        let most = if self.containers < Limits::MAX_CONTAINERS { most } else { 0 };
        Window { skip: 0, most, is_all_or_none: self.field_depth == limits.field_depth }
    }
}

/// Which items of a container to read.
#[derive(Clone, Copy)]
pub struct Window {
    pub skip: usize,
    pub most: usize,
    /// In the deepest fields that are read, a container that does not fit shows only its size. The first ten rows of
    /// a table tell little, and would be read again at each call of its owner.
    pub is_all_or_none: bool,
}

impl Window {
    pub fn of(skip: usize, most: usize) -> Self {
        Window { skip, most, is_all_or_none: false }
    }

    /// How many items to take of a container of this size.
    #[inline(always)]
    pub fn count(self, size: usize) -> usize {
        self.within(size).len()
    }

    /// The indexes to read in a container of this size.
    #[inline(always)]
    pub fn within(self, size: usize) -> std::ops::Range<usize> {
        let most = if self.is_all_or_none && size > self.most { 0 } else { self.most };
        self.skip.min(size)..self.skip.saturating_add(most).min(size)
    }
}
