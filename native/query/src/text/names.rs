//! Java's names, shortened.

use super::printable;

/// `java.util.Map$Entry` is `Map.Entry`. Anonymous and generated classes keep their `$`.
pub fn simple_name(class: &str) -> String {
    let name = printable(class.rsplit('.').next().unwrap_or(class));
    let is_written_name = |part: &str| part.starts_with(char::is_alphabetic);
    if name.split('$').all(is_written_name) { name.replace('$', ".") } else { name.into_owned() }
}

/// As many of a name's last dotted parts as were typed.
pub fn last_parts<'a>(name: &'a str, typed: &str) -> &'a str {
    name.rmatch_indices('.').nth(typed.matches('.').count()).map_or(name, |(dot, _)| &name[dot + 1..])
}
