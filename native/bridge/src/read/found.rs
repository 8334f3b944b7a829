//! What a walk has found of a collection.

use calltape_format::value::Size;
use calltape_jvm::{Instance, Object};
use calltape_values::Window;

use super::steps::Steps;
use crate::catalog::{Nodes, View};

/// Counting goes this far, so that the size of a small collection is exact.
pub const COUNTED: usize = 100;

pub struct Found<'a> {
    pub size: Size,
    pub items: Vec<Item<'a>>,
    pub is_map: bool,
}

/// A collection's item has no value.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: Option<Object<'a>>,
    pub value: Option<Object<'a>>,
}

impl<'a> Item<'a> {
    pub fn of(node: Instance<'a>, nodes: Nodes) -> Option<Self> {
        Some(Item {
            key: node.reference(nodes.key)?,
            value: nodes.value.map_or(Some(None), |name| node.reference(name))?,
        })
    }
}

impl<'a> Found<'a> {
    pub fn list(size: usize, items: impl IntoIterator<Item = Option<Object<'a>>>) -> Self {
        let items = items.into_iter().map(|key| Item { key, value: None }).collect();
        Found { size: Size::Exactly(size as u64), items, is_map: false }
    }

    pub fn map(size: usize, items: impl IntoIterator<Item = Item<'a>>) -> Self {
        Found { size: Size::Exactly(size as u64), items: items.into_iter().collect(), is_map: true }
    }

    /// For a collection that keeps no count. `next` yields its items one by one, and at least so many are `counted`.
    pub fn uncounted(
        steps: &mut Steps<'a>,
        window: Window,
        counted: usize,
        mut next: impl FnMut(&mut Steps<'a>) -> Option<Item<'a>>,
    ) -> Self {
        let most = counted.max(window.skip + window.most) + 1;
        let all: Vec<_> = std::iter::from_fn(|| next(steps)).take(most).collect();
        let size = if all.len() < most && steps.left > 0 { Size::Exactly } else { Size::AtLeast };
        Found { size: size(all.len() as u64), items: all[window.within(all.len())].to_vec(), is_map: false }
    }

    pub fn in_view(mut self, view: View) -> Self {
        if view == View::Values {
            self.items.iter_mut().for_each(|item| item.key = item.value);
        }
        Found { is_map: self.is_map && view == View::Whole, ..self }
    }
}
