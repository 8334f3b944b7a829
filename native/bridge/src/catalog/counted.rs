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
    /// Whether one has a row depends on its caller or its receiver, so it crosses.
    Natively,
    /// One may pass a secret, which must be known when it turns up under another name.
    AfterLook,
    /// The same, for an argument that is likely to have one within it.
    AfterSearch,
}

impl Counted {
    /// It takes the slots of the arguments, and then the result's.
    pub(super) fn of(site: &Site, signature: &Signature<'_>, slots: impl Iterator<Item = Slot>, clue: Clue) -> Self {
        let facts = site.facts();
        let declared = Declared {
            class: &site.class.name,
            name: &facts.method,
            descriptor: &facts.descriptor,
            is_static: facts.is_static,
        };
        let types = signature.parameters.iter().chain([&signature.result]);
        let is_under_key = |index: usize| match clue {
            Clue::Key { names_result } => index > 0 && (names_result || index < signature.parameters.len()),
            Clue::Column { .. } => index == signature.parameters.len(),
            Clue::Template { text, .. } => (text + 1..signature.parameters.len()).contains(&index),
            _ => false,
        };
        let may_be_secret = |(index, (descriptor, slot)): (usize, (&&str, Slot))| {
            may_hide_text(slot, descriptor) || is_under_key(index) && may_hold_text(descriptor)
        };
        let has_settings = |(index, descriptor): (usize, &&str)| {
            let name = signature.name_of(index).to_ascii_lowercase();
            *descriptor == "Ljava/util/Properties;" || ["url", "dsn"].iter().any(|end| name.ends_with(end))
        };
        if facts.is_suspend
            || may_have_role(declared)
            || !(clue == Clue::None
                || clue.asks_of_columns()
                || matches!(clue, Clue::Key { .. } | Clue::Template { .. }))
        {
            Counted::Never
        } else if signature.parameters.iter().enumerate().any(has_settings) {
            Counted::AfterSearch
        } else if types.zip(slots).enumerate().any(may_be_secret) {
            Counted::AfterLook
        } else if facts.is_mocked || clue.asks_of_columns() {
            Counted::Natively
        } else {
            Counted::ByProbe
        }
    }

    pub fn takes_look(self) -> bool {
        matches!(self, Counted::AfterLook | Counted::AfterSearch)
    }
}

/// A parser passes its own `Token` around too often to look at each.
pub fn may_hide_text(slot: Slot, descriptor: &str) -> bool {
    slot.secrecy() >= Secrecy::OfText || slot.secrecy() != Secrecy::None && may_hold_text(descriptor)
}

fn may_hold_text(descriptor: &str) -> bool {
    let class = descriptor.trim_start_matches('[').strip_prefix("Ljava/");
    class.is_some_and(|it| it != "lang/Class;" && !it.starts_with("lang/reflect/"))
        || ["[C", "[B"].contains(&descriptor)
}
