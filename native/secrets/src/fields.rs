//! Which of an object's fields are secrets whatever their own names are.

/// The fields of a header, a property or a cookie.
const NAMES: [&str; 2] = ["name", "key"];
const VALUES: [&str; 2] = ["value", "values"];

/// Of a library's class such as an optional, an either or a pair. Under a secret's name its contents are secrets, but a
/// parser's token has none.
pub fn is_wrapper(class: &str, field_count: usize) -> bool {
    field_count <= 2 && !class.ends_with("Token")
}

/// The index of the field that names another, and that one's. It takes each field's index and name.
pub fn name_and_value<'f>(fields: impl Iterator<Item = (usize, &'f str)> + Clone) -> Option<(usize, usize)> {
    let find = |names: [&str; 2]| Some(fields.clone().find(|(_, name)| names.contains(&name.trim_matches('_')))?.0);
    find(NAMES).zip(find(VALUES))
}
