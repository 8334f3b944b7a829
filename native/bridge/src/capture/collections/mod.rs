//! Collections and maps, read from their fields. Another thread may be changing one: the result may then be torn, but
//! each loop is bounded by steps and each read is checked.

mod catalogue;
mod iterated;
mod lists;
mod maps;

use calltape_format::value::{Scalar, Shape, Size, ValueWriter};
pub use catalogue::walk_for;

use super::limits::{Level, Window};
use super::objects::with_parts;
use super::types::Reader;
use super::{Capture, Operand, Slot};
use crate::jvm::{Instance, Object};

/// A longer chain of wrappers and views is recorded by identity, so that the native stack stays small.
const MAX_WRAPPERS: u8 = 16;

/// Reads the size and some items of one class of collection. It returns nothing for a layout that it does not know.
pub type Walk = for<'a> fn(&mut Capture<'a>, Instance<'a>, Window) -> Option<Found<'a>>;

pub struct Found<'a> {
    pub size: Size,
    pub items: Vec<Item<'a>>,
    is_map: bool,
}

/// A collection's item has no value.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: Option<Object<'a>>,
    value: Option<Object<'a>>,
}

impl<'a> Found<'a> {
    fn list(size: usize, items: impl IntoIterator<Item = Option<Object<'a>>>) -> Self {
        let items = items.into_iter().map(|key| Item { key, value: None }).collect();
        Found { size: Size::Exactly(size as u64), items, is_map: false }
    }

    fn map(size: usize, items: impl IntoIterator<Item = Item<'a>>) -> Self {
        Found { size: Size::Exactly(size as u64), items: items.into_iter().collect(), is_map: true }
    }

    /// For a collection that keeps no count. `next` yields its items one by one.
    fn uncounted(
        capture: &mut Capture<'a>,
        window: Window,
        mut next: impl FnMut(&mut Capture<'a>) -> Option<Item<'a>>,
    ) -> Self {
        /// Counting goes this far, so that the size of a small one is exact.
        const COUNTED: usize = 100;
        let most = COUNTED.max(window.skip + window.most) + 1;
        let all: Vec<_> = std::iter::from_fn(|| next(capture)).take(most).collect();
        let size = if all.len() < most && capture.steps > 0 { Size::Exactly } else { Size::AtLeast };
        Found { size: size(all.len() as u64), items: all[window.within(all.len())].to_vec(), is_map: false }
    }

    fn keys(self) -> Self {
        Found { is_map: false, ..self }
    }

    fn values(self) -> Self {
        Found { items: self.items.iter().map(|item| Item { key: item.value, value: None }).collect(), ..self.keys() }
    }
}

impl<'a> Capture<'a> {
    /// Without a walk, or if the walk fails, it iterates where `record-collections=ALL` allows that.
    pub(super) fn write_collection(
        &mut self,
        out: &mut ValueWriter<'_>,
        value: Operand<'a>,
        walk: Option<Walk>,
        level: Level,
    ) -> Option<()> {
        let (collection, session) = (self.instance_of(value)?, self.session);
        let window = level.window(&session.limits, session.limits.collection_items);
        self.expect_locals();
        // A sparse table must not use up the steps that writing its items takes.
        let kept_steps = self.steps / 2;
        self.steps -= kept_steps;
        let mut found = walk.and_then(|walk| walk(self, collection, window));
        if found.is_none() && session.options.collections.others {
            found = iterated::walk(self, collection.object, window);
        }
        self.steps += kept_steps;
        let Found { size, items, is_map } = found?;
        with_parts(out, value, if is_map { Shape::ENTRIES } else { Shape::ITEMS }, |out| {
            for item in items {
                if self.write_item(out, item, is_map, level.in_container()).is_none() {
                    break;
                }
            }
            Some(size)
        })
    }

    fn write_item(&mut self, out: &mut ValueWriter<'_>, item: Item<'a>, is_map: bool, level: Level) -> Option<()> {
        self.make_room(out)?;
        if is_map {
            self.write_entry(out, item.key, item.value, level)
        } else {
            self.write_found(out, Slot::Object, item.key, level)
        }
        Some(())
    }

    /// Writes a key, and its value unless the key looks like a secret's name.
    pub(super) fn write_entry(
        &mut self,
        out: &mut ValueWriter<'_>,
        key: Option<Object<'a>>,
        value: Option<Object<'a>>,
        level: Level,
    ) {
        match self.describe(key) {
            Some(key) => {
                self.write(out, Slot::Object, key, level);
                self.write_found(
                    out,
                    if self.is_secret_key(key) { Slot::SecretObject } else { Slot::Object },
                    value,
                    level,
                );
            }
            None => (0..2).for_each(|_| out.scalar(Scalar::Missing)),
        }
    }

    /// Walks a collection that a wrapper or view holds, by its own exact class.
    pub(super) fn walk(&mut self, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
        self.step()?;
        let collection = self.describe(Some(collection))?;
        let Reader::Collection(walk) = self.plan_of(collection)?.reader else { return None };
        let collection = self.instance_of(collection).filter(|_| self.wrappers < MAX_WRAPPERS)?;
        self.wrappers += 1;
        let found = walk(self, collection, window);
        self.wrappers -= 1;
        found
    }

    /// Walks the collection in the first of these fields that `wrapper` has.
    fn walk_field(&mut self, wrapper: Instance<'a>, names: &[&str], window: Window) -> Option<Found<'a>> {
        self.walk(wrapper.reference(names.iter().find(|name| wrapper.has(name))?)??, window)
    }

    /// Walks a collection from its end.
    fn walk_reversed(&mut self, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
        let Size::Exactly(size) = self.walk(collection, Window::of(0, 0))?.size else { return None };
        let wanted = window.within(size as usize);
        let mut found = self.walk(collection, Window::of(size as usize - wanted.end, wanted.len()))?;
        // A walk that ran out of steps has missed the very items that come first.
        found.items.truncate(if found.items.len() == wanted.len() { wanted.len() } else { 0 });
        found.items.reverse();
        Some(found)
    }
}
