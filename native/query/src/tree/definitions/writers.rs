//! Which method's call has a write under it. A site names its method, but not which overload.

use std::cell::OnceCell;

use calltape_format::definition::{Definitions, Site};
use rustc_hash::FxHashMap;

pub(crate) struct Writers<'a> {
    definitions: &'a Definitions,
    /// The methods that get rows, by class and name. Most questions never need them.
    methods: OnceCell<FxHashMap<(&'a str, &'a str), Vec<u32>>>,
}

impl<'a> Writers<'a> {
    pub fn of(definitions: &'a Definitions) -> Self {
        Writers { definitions, methods: OnceCell::new() }
    }

    /// What a method without rows writes, such as an accessor, stands under its caller, which may be any.
    pub fn may_be(&self, site: &Site, is_meant: impl Fn(u32) -> bool) -> bool {
        let methods = self.methods.get_or_init(|| {
            let mut methods = FxHashMap::<_, Vec<_>>::default();
            for method in self.definitions.methods.values().filter(|it| it.excluded_as.is_empty()) {
                methods.entry((method.class.as_str(), method.name.as_str())).or_default().push(method.id);
            }
            methods
        });
        let overloads = site.place.as_ref().and_then(|it| methods.get(&(it.class.as_str(), it.method.as_str())));
        overloads.is_none_or(|overloads| overloads.iter().copied().any(is_meant))
    }
}
