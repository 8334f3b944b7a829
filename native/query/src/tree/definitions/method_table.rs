//! Something worked out once for each method, and looked up for each of millions of calls.

use calltape_format::definition::{Definitions, Method};
use rustc_hash::FxHashMap;

use super::method;

/// Real ids are far below this. A forged one must not size a table.
const MAX_DENSE_ID: u32 = 1 << 21;

pub(crate) struct MethodTable<T> {
    dense: Vec<T>,
    sparse: FxHashMap<u32, T>,
    unknown: T,
}

impl<T: Copy> MethodTable<T> {
    pub fn new<'a>(definitions: &'a Definitions, mut work_out: impl FnMut(&'a Method) -> T) -> Self {
        let unknown = work_out(method(definitions, u32::MAX));
        let mut table = MethodTable { dense: Vec::new(), sparse: FxHashMap::default(), unknown };
        for (id, method) in &definitions.methods {
            if id.0 < MAX_DENSE_ID {
                table.dense.resize(table.dense.len().max(id.0 as usize + 1), unknown);
                table.dense[id.0 as usize] = work_out(method);
            } else {
                table.sparse.insert(id.0, work_out(method));
            }
        }
        table
    }

    #[inline]
    pub fn get(&self, id: u32) -> T {
        *self.dense.get(id as usize).or_else(|| self.sparse.get(&id)).unwrap_or(&self.unknown)
    }
}
