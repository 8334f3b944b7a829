//! Names as the commands print them: with a receiver's identity, values, a line, or a part left out.

use super::glob::{Extent, Glob};
use crate::words::unquoted;

/// Which objects a name is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receiver {
    Identity(u32),
    /// Of an enum.
    Constant(String),
}

impl Receiver {
    pub fn is_constant(&self, name: &str) -> bool {
        matches!(self, Receiver::Constant(typed) if Glob::of_name(typed).ignoring_case().matches(name, Extent::Whole))
    }
}

/// What stands before a class in a row, and is no part of its name.
const ROLES: [&str; 4] = ["set-up ", "mock ", "proxy ", "spy "];

/// `1.7 ├─ :42 Cart@4b1c.add(sku: "a, b") → 2` becomes `Cart@4b1c.add`. Any other text stays as it is.
pub(super) fn name_in_row(text: &str) -> &str {
    let row = without_lead(unquoted(text));
    let has_lead = row.len() < unquoted(text).len();
    let has_values = ["→", " threw ", " = ", ": ", "\"", "{", "](", "(unfinished)"].iter().any(|it| row.contains(it))
        || row.contains("lambda$") && row.ends_with(']');
    match row.find(['(', '[', '{', '=', '→']) {
        Some(end) if (has_lead || has_values) && !row.contains('\n') => row[..end].trim_end(),
        _ => text,
    }
}

/// An id, branch lines, the calling line and a hand-off.
fn without_lead(mut row: &str) -> &str {
    loop {
        let (word, rest) = row.split_once(if row.starts_with('[') { "] " } else { " " }).unwrap_or((row, ""));
        let is_number = word.rsplit(':').next().is_some_and(|it| it.parse::<f64>().is_ok());
        if rest.is_empty() || !(is_number || word.starts_with(['[', '│', '├', '└', '⋯'])) {
            return row;
        }
        row = rest.trim_start();
    }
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
