//! The columns of a statement's result that hold secrets, or may, as its select list tells.

use xxhash_rust::xxh3::xxh3_64;

use crate::sql::{Token, tokens};
use crate::text::Text;
use crate::words::is_among;
use crate::{Secrecy, SecretNames};

const LIST_ENDS: &str = "except from intersect into union where";
/// What these give only describes their argument.
const MEASURES: &str = "char_length count exists length octet_length";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// Counted from one.
    At(u32),
    /// That one or any later: a `*` before it stands for an unknown number.
    From(u32),
    Labelled(u64),
    /// A `*` stands for that one and maybe for any later, so the text does not name them. It has the text's hash.
    Starred {
        first: u32,
        query: u64,
    },
}

impl Column {
    /// JDBC finds a label in any case.
    pub(crate) fn of_label(label: &[u8]) -> Self {
        Column::Labelled(xxh3_64(&label.to_ascii_lowercase()))
    }

    pub(crate) fn is_starred(self) -> bool {
        matches!(self, Column::Starred { .. })
    }

    pub(crate) fn covers(self, read: Column) -> bool {
        self == read || matches!((self, read), (Column::From(first), Column::At(number)) if number >= first)
    }
}

pub fn secrets(names: &SecretNames, text: Text<'_>) -> Vec<Column> {
    let is_secret = |name: &str| names.of_key(name.as_bytes()) != Secrecy::None;
    let matters = |token| token == Token::Sign(b'*') || matches!(token, Token::Name(name) if is_secret(name));
    if !names.hides_any() || !tokens(text).any(|(token, _)| matters(token)) {
        return Vec::new();
    }
    let tokens = with_depths(text);
    let mut lists: Vec<_> = (0..tokens.len()).filter_map(|start| list_at(&tokens[start..])).collect();
    let outermost = lists.iter().map(|(depth, _)| *depth).min();
    let (mut found, mut aliases) = (Vec::new(), Vec::<&str>::new());
    // An outer list may name what an inner one has renamed.
    lists.sort_by_key(|(depth, _)| std::cmp::Reverse(*depth));
    for (depth, list) in lists {
        let mut follows_star = false;
        for (item, number) in list.split(|token| *token == (Token::Sign(b','), depth)).zip(1..) {
            let words = || unqualified_names(item);
            let is_telling = |name| is_secret(name) || aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name));
            let is_measure =
                matches!(item, [(Token::Name(name), _), (Token::Sign(b'('), _), ..] if is_among(name, MEASURES));
            if !is_measure && words().any(is_telling) {
                let label = words().next_back().unwrap_or_default();
                aliases.extend((!is_telling(label)).then_some(label));
                if Some(depth) == outermost {
                    found.push(if follows_star { Column::From(number) } else { Column::At(number) });
                    found.push(Column::of_label(label.as_bytes()));
                }
            }
            if !follows_star && matches!(item, [.., (Token::Sign(b'*'), _)]) {
                follows_star = true;
                let starred = Column::Starred { first: number, query: xxh3_64(text.bytes) };
                found.extend((Some(depth) == outermost).then_some(starred));
            }
        }
    }
    found
}

/// The `token` of `token.id` is a table.
fn unqualified_names<'t>(item: &[Nested<'t>]) -> impl DoubleEndedIterator<Item = &'t str> {
    item.iter().enumerate().filter_map(|(index, (token, _))| match (token, item.get(index + 1)) {
        (_, Some((Token::Sign(b'.'), _))) => None,
        (Token::Name(name), _) => Some(*name),
        _ => None,
    })
}

/// A token, and how many brackets are around it.
type Nested<'t> = (Token<'t>, usize);

/// Without the quotes around names.
fn with_depths(text: Text<'_>) -> Vec<Nested<'_>> {
    let unquoted = tokens(text).filter(|(token, _)| !matches!(token, Token::Sign(b'"' | b'`')));
    let nested = unquoted.scan(0_usize, |depth, (token, _)| {
        *depth = depth.saturating_sub(usize::from(token == Token::Sign(b')')));
        let around = *depth;
        *depth += usize::from(token == Token::Sign(b'('));
        Some((token, around))
    });
    nested.collect()
}

/// The list that the first token begins, if it begins one, and its depth.
fn list_at<'l, 't>(tokens: &'l [Nested<'t>]) -> Option<(usize, &'l [Nested<'t>])> {
    let &[(Token::Name(verb), depth), ref rest @ ..] = tokens else { return None };
    let ends_it = |&(token, at): &Nested<'_>| match token {
        Token::Name(word) if at == depth => is_among(word, LIST_ENDS),
        _ => at < depth || token == Token::Sign(b';'),
    };
    is_among(verb, "select returning").then(|| (depth, &rest[..rest.iter().position(ends_it).unwrap_or(rest.len())]))
}
