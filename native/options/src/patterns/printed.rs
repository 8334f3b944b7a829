//! Names as the commands print them: with a receiver's identity, values, a line, or a part left out.

use crate::words::unquoted;

/// Which objects a name is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receiver {
    Identity(u32),
    /// Of an enum.
    Constant(String),
}

/// What stands before a class in a row, and is no part of its name.
const ROLES: [&str; 4] = ["set-up ", "mock ", "proxy ", "spy "];

/// `Cart@4b1c.add(sku: "a, b") → 2` becomes `Cart@4b1c.add`. Any other text stays as it is.
pub(super) fn without_values(text: &str) -> &str {
    let has_values = ["→", " threw ", " = ", ": ", "\"", "{", "](", "(unfinished)"].iter().any(|it| text.contains(it));
    let text = if has_values { unquoted(text) } else { text };
    let end = text.find(['(', '[', '{', '=', '→']).filter(|_| has_values && !text.contains('\n'));
    end.map_or(text, |end| text[..end].trim_end())
}

/// The plain name in one item of a list, and the identity that it had.
pub(super) fn plain_name(item: &str) -> (String, Option<u32>) {
    let item = ROLES.iter().fold(item, |item, role| item.strip_prefix(role).unwrap_or(item));
    let item = item.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(item, |(name, _)| name);
    let identity = item.split_once('@').and_then(|(class, rest)| {
        let (hash, member) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
        Some((format!("{class}{member}"), u32::from_str_radix(hash, 16).ok()?))
    });
    let (name, identity) = identity.map_or((item.to_owned(), None), |(name, identity)| (name, Some(identity)));
    let name = name.replace('…', "**");
    match name.strip_prefix("new ") {
        Some(class) => {
            (format!("{}.<init>", ROLES.iter().fold(class, |it, role| it.strip_prefix(role).unwrap_or(it))), identity)
        }
        None => (name, identity),
    }
}
