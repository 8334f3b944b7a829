//! How the calls of a method are counted once its budget is spent.

use calltape_names::jdbc::{Declared, may_have_role};
use calltape_secrets::{Clue, Secrecy, Signature};
use calltape_values::Slot;

use super::Site;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counted {
    /// They never are: a statement needs all its calls, and a coroutine its entries.
    Never,
    ByProbe,
    /// Whether one has a row depends on its caller, so it crosses.
    Natively,
    /// One may pass a secret, which must be known when it turns up under another name.
    AfterLook,
}

impl Counted {
    /// It takes the slots of the arguments, and then the result's.
    pub(super) fn of(site: &Site, signature: &Signature<'_>, slots: impl Iterator<Item = Slot>, clue: Clue) -> Self {
        let facts = &site.facts;
        let declared = Declared {
            class: &site.class.name,
            name: &facts.method,
            descriptor: &facts.descriptor,
            is_static: facts.is_static,
        };
        let types = signature.parameters.iter().chain([&signature.result]);
        let is_under_key = |index: usize| match clue {
            Clue::Key { names_result } => index > 0 && (names_result || index < signature.parameters.len()),
            Clue::Template { text, .. } => (text + 1..signature.parameters.len()).contains(&index),
            _ => false,
        };
        let may_be_secret = |(index, (descriptor, slot)): (usize, (&&str, Slot))| {
            may_hold_text(descriptor) && (slot.secrecy() != Secrecy::None || is_under_key(index))
        };
        if facts.is_suspend
            || may_have_role(declared)
            || !matches!(clue, Clue::None | Clue::Key { .. } | Clue::Template { .. })
        {
            Counted::Never
        } else if types.zip(slots).enumerate().any(may_be_secret) {
            Counted::AfterLook
        } else if facts.is_mocked {
            Counted::Natively
        } else {
            Counted::ByProbe
        }
    }
}

/// The fields of any other object go by their own names.
pub fn may_hold_text(descriptor: &str) -> bool {
    let class = descriptor.trim_start_matches('[').strip_prefix("Ljava/");
    class.is_some_and(|it| {
        it.starts_with("util/") || ["lang/String;", "lang/Object;", "lang/CharSequence;"].contains(&it)
    }) || ["[C", "[B"].contains(&descriptor)
}
