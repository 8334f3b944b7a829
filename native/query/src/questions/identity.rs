//! An object, as a command has printed it.

use std::str::FromStr;

use calltape_format::definition::{Definitions, Type};
use calltape_format::value::Reference;
use calltape_options::ensure_is_short;

use crate::text::simple_name;

/// `Cart@4b1c`, `@4b1c` or `4b1c`.
#[derive(Clone)]
pub struct Identity {
    /// Empty for any.
    pub(super) class: String,
    pub(super) hash: u32,
}

impl FromStr for Identity {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        ensure_is_short(text).map_err(|_| "it is too long for an identity")?;
        let (class, rest) = text.trim().split_once('@').unwrap_or(("", text.trim()));
        // What a row prints after the identity may have been pasted with it.
        let digits =
            rest.trim_start_matches("0x").split(['{', '[', '(', '.', ' ', ',', ')']).next().unwrap_or_default();
        let hash = u32::from_str_radix(digits, 16).ok().filter(|hash| *hash != 0);
        let hash = hash.ok_or("expected an identity as other commands print it, such as Cart@4b1c or 4b1c")?;
        Ok(Identity { class: class.rsplit(' ').next().unwrap_or(class).to_owned(), hash })
    }
}

impl Identity {
    /// A class goes by any of its last parts, and a proxy's or a mock's by what it stands for too.
    pub(super) fn names(&self, class: &Type) -> bool {
        let typed = self.class.to_lowercase().replace('$', ".");
        let is_end = |name: &String| {
            let name = name.to_lowercase().replace('$', ".");
            name.strip_suffix(&typed).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
        };
        typed.is_empty() || [&class.name, &simple_name(&class.name), &class.stands_for].into_iter().any(is_end)
    }

    pub(super) fn is(&self, object: Reference, definitions: &Definitions) -> bool {
        object.identity == self.hash && definitions.types.get(&object.type_id).is_some_and(|class| self.names(class))
    }
}
