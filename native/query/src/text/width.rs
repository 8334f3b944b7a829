//! Texts cut to the columns of a terminal.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// It ends in `…` if it was wider.
pub fn cut_to(text: &str, width: usize) -> Cow<'_, str> {
    if text.width() <= width {
        return text.into();
    }
    fitting(text.chars(), width.saturating_sub(1)).chain(['…']).collect::<String>().into()
}

/// A name that is too wide loses its outer classes, down to so many `parts`, and then its middle.
pub fn short_name(name: &str, parts: usize, width: usize) -> String {
    let (role, path) = name.split_at(name.rfind(' ').map_or(0, |space| space + 1));
    let inner = path.rmatch_indices('.').nth(parts - 1).filter(|_| name.width() > width);
    let path = inner.map_or(path, |(dot, _)| &path[dot + 1..]);
    role.to_owned() + &without_middle(path, width.saturating_sub(role.len()).max(width / 2))
}

fn without_middle(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let end: Vec<_> = fitting(name.chars().rev(), width / 2).collect();
    fitting(name.chars(), width.saturating_sub(width / 2 + 1)).chain(['…']).chain(end.into_iter().rev()).collect()
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    characters.take_while(move |character| {
        used += character.width().unwrap_or(0);
        used <= width
    })
}
