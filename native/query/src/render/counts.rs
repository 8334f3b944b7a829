//! What a budget has only counted, in words.

use std::cmp::Reverse;

use calltape_format::SiteId;
use calltape_format::chunk::Counted;
use calltape_format::definition::Definitions;
use rustc_hash::FxHashMap;

use super::Detail;
use super::names::method_name;
use crate::Counts;
use crate::text::{count, plural, printable, simple_name};
use crate::tree::definitions::{method, site};

const MOST_NAMED: usize = 3;

/// Such as `… 48,211 more calls of Tokeniser.read, and 96,422 of 7 other methods`. In full it names them all.
pub(super) fn row(counts: &Counts, definitions: &Definitions, detail: Detail) -> String {
    let shares = by_name(counts, definitions);
    let (noun, (relation, _)) = (if counts.of == Counted::Calls { "more call" } else { "more write" }, words(counts));
    match shares.split_first() {
        Some(((name, first), others)) if counts.of != Counted::Throws => {
            let named = if matches!(detail, Detail::Full) { others.len() } else { 0 };
            format!("… {} {relation} {name}{}", plural(*first, noun), further(counts, others, named))
        }
        _ => format!("… {}", throws(counts.total(), "more ")),
    }
}

/// Such as `90 of Cart.add, 7 of Cart.size, 5 of Till.ring, and 4 of 2 other methods`.
pub(crate) fn most_counted(counts: &Counts, definitions: &Definitions) -> String {
    let mut shares = by_name(counts, definitions);
    shares.sort_by_key(|(_, count)| Reverse(*count));
    further(counts, &shares, MOST_NAMED).trim_start_matches(", ").to_owned()
}

/// Such as `3 throws or catches`.
pub(crate) fn throws(number: u64, adjective: &str) -> String {
    format!("{} {adjective}{}", count(number), if number == 1 { "throw or catch" } else { "throws or catches" })
}

fn words(counts: &Counts) -> (&'static str, &'static str) {
    if counts.of == Counted::Calls { ("of", "other method") } else { ("to", "other field") }
}

/// Each share begins with a comma. Those past the first `named` are summed up.
fn further(counts: &Counts, shares: &[(String, u64)], named: usize) -> String {
    let ((relation, noun), (named, rest)) = (words(counts), shares.split_at(named.min(shares.len())));
    let mut text: String = named.iter().map(|(name, it)| format!(", {} {relation} {name}", count(*it))).collect();
    if !rest.is_empty() {
        let sum = rest.iter().map(|(_, count)| *count).fold(0, u64::saturating_add);
        text += &format!(", and {} {relation} {}", count(sum), plural(rest.len() as u64, noun));
    }
    text
}

/// Overloads count as one, and so do the sites that write one field.
fn by_name(counts: &Counts, definitions: &Definitions) -> Vec<(String, u64)> {
    let (mut shares, mut places) = (Vec::<(String, u64)>::new(), FxHashMap::default());
    for (id, count) in counts.listed() {
        let name = if counts.of == Counted::Calls {
            method_name(method(definitions, id), definitions)
        } else {
            let site = site(definitions, SiteId(id)).0;
            format!("{}.{}", simple_name(&site.field_class), printable(&site.field_name))
        };
        let place = *places.entry(name).or_insert_with_key(|name| {
            shares.push((name.clone(), 0));
            shares.len() - 1
        });
        shares[place].1 = shares[place].1.saturating_add(count);
    }
    shares
}
