//! Finds what a person probably meant.

use std::collections::{BTreeSet, HashMap};

use strsim::osa_distance;

use super::{Pattern, Syntax};

const MOST_SUGGESTIONS: usize = 3;

/// Up to three names like a pattern that matched nothing, the likeliest first.
///
/// `seen` gives classes with one of their methods. Only patterns of methods look at the method, and patterns of
/// threads take the class for a thread's name.
pub fn near_misses<'a>(pattern: &Pattern, seen: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut class_slips = HashMap::new();
    let mut misses: Vec<(usize, String)> = Vec::new();
    for (class, method) in seen {
        misses.extend(match pattern.syntax {
            Syntax::Methods => {
                let class_slips = *class_slips.entry(class).or_insert_with(|| slips_in_class(pattern, class));
                method_miss(pattern, class, class_slips, method)
            }
            Syntax::Types => slips_in_class(pattern, class).map(|slips| (slips, class.to_owned())),
            Syntax::Packages => package_miss(pattern, class),
            Syntax::Threads => Some((osa_distance(&pattern.type_text, class), class.to_owned())),
        });
    }
    misses.sort_unstable();
    misses.dedup();
    let best = misses.first().map_or(0, |(slips, _)| *slips);
    let likely = misses.into_iter().take_while(|(slips, _)| *slips <= best + 1);
    likely.take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// For a pattern of methods whose class is none of `types`: the same method of the likeliest of them.
pub fn near_types<'a>(pattern: &Pattern, types: impl Iterator<Item = &'a str>) -> Vec<String> {
    let near = types.filter(|_| pattern.names_a_type()).filter_map(|it| Some((slips_in_class(pattern, it)?, it)));
    let near: BTreeSet<_> = near.collect();
    let least = near.first().map(|(slips, _)| *slips).filter(|&slips| slips > 0);
    let likely = near.into_iter().take_while(|(slips, _)| Some(*slips) == least);
    likely.take(MOST_SUGGESTIONS).map(|(_, class)| format!("{class}.{}", pattern.method_text)).collect()
}

/// The end of a message.
pub fn suggestion(misses: &[String]) -> String {
    if misses.is_empty() { String::new() } else { format!("; did you mean {}?", misses.join(" or ")) }
}

fn method_miss(pattern: &Pattern, class: &str, class_slips: Option<usize>, method: &str) -> Option<(usize, String)> {
    /// A right method in an unlike class, or the reverse, ranks behind any slip of the fingers.
    const UNLIKE: usize = 10;
    if simple_name(class) == pattern.method_text {
        return Some((0, format!("{class}.*")));
    }
    if method.starts_with(['<', '$']) || method.contains("lambda$") {
        return None;
    }
    let method_slips = || if pattern.names_method(method) { Some(0) } else { slips(&pattern.method_text, method) };
    let total = match class_slips {
        Some(class_slips) => match method_slips() {
            Some(method_slips) => class_slips + method_slips,
            None if simple_name(&pattern.type_text).contains('*') => return None,
            None => UNLIKE + class_slips + osa_distance(&pattern.method_text, method),
        },
        None if pattern.names_one_method() && pattern.names_method(method) => UNLIKE,
        None => return None,
    };
    Some((total, format!("{class}.{}", if pattern.method_text == "*" { "*" } else { method })))
}

fn package_miss(pattern: &Pattern, class: &str) -> Option<(usize, String)> {
    let package = class.rsplit_once('.')?.0;
    let prefix = package.split('.').take(pattern.type_text.split('.').count()).collect::<Vec<_>>().join(".");
    match slips(&pattern.type_text, &prefix) {
        Some(slips) => Some((slips, prefix)),
        None => package.find(&pattern.type_text).map(|at| (4, package[..at + pattern.type_text.len()].to_owned())),
    }
}

/// A wrong package counts as one slip.
fn slips_in_class(pattern: &Pattern, class: &str) -> Option<usize> {
    if pattern.names(class) {
        Some(0)
    } else {
        Some(slips(simple_name(&pattern.type_text), simple_name(class))?.max(1))
    }
}

/// The edits between two names, whatever their case, if they are few enough for one to be the other mistyped.
fn slips(typed: &str, name: &str) -> Option<usize> {
    let literal = typed.replace(['*', '?'], "").to_lowercase();
    let allowed = (literal.len() / 4).clamp(1, 3);
    let name = name.to_lowercase();
    let kept = literal.chars().count();
    let compared: String = match (typed.starts_with('*'), typed.ends_with('*')) {
        _ if literal.is_empty() => return None,
        (false, true) => name.chars().take(kept).collect(),
        (true, false) => name.chars().skip(name.chars().count().saturating_sub(kept)).collect(),
        _ => name,
    };
    if compared.len().abs_diff(literal.len()) > allowed {
        return None;
    }
    Some(osa_distance(&literal, &compared)).filter(|&slips| slips <= allowed)
}

fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}
