//! The methods whose names say which property each argument is compared with, as those of Spring Data's repositories do:
//! `findByUsernameAndPassword`.

use crate::words::{Words, is_among};

const VERBS: &str = "count delete exists find get query read remove search stream";
/// These may follow a property.
const OPERATORS: &str = "after all before between case containing contains ending ends equal equals greater ignore ignoring \
    in is less like matches not starting starts than with";
/// The same, and then it takes no argument.
const TESTS: &str = "empty exists false null true";

/// One for each of the first arguments, with `_` between its words. None for a name of another form.
pub fn properties(method: &str) -> Vec<String> {
    let words = Words::of(method);
    let words: Vec<_> = words.after(0).collect();
    let by = words.iter().position(|word| *word == "by").filter(|_| is_among(words[0], VERBS));
    let Some(rest) = by.map(|by| &words[by + 1..]) else { return Vec::new() };
    let conditions = &rest[..rest.windows(2).position(|pair| pair == ["order", "by"]).unwrap_or(rest.len())];
    conditions.split(|word| is_among(word, "and or")).flat_map(of_condition).collect()
}

fn of_condition(words: &[&str]) -> Vec<String> {
    let end = words.iter().rposition(|word| !is_among(word, OPERATORS) && !is_among(word, TESTS));
    let (property, operators) = words.split_at(end.map_or(words.len(), |last| last + 1));
    let takes_none = words.is_empty() || operators.iter().any(|word| is_among(word, TESTS));
    vec![property.join("_"); if takes_none { 0 } else { 1 + usize::from(operators.contains(&"between")) }]
}
