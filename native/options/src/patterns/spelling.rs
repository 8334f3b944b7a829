//! The ways in which IDEs, Javadoc, class files and stack traces write a name.

use crate::words::unquoted;

/// One item of a list of patterns.
pub(super) struct Spelt {
    /// For messages: as typed, but without what is ignored.
    pub text: String,
    /// It began with `-`.
    pub excludes: bool,
    /// With dots between its parts. A `$` stays.
    pub name: String,
    /// It is a line of a stack trace, and so names a class and a method for certain.
    pub is_frame: bool,
}

/// With `has_methods`, each `(…)` is dropped, since overloads are not told apart.
pub(super) fn names(list: &str, has_methods: bool) -> impl Iterator<Item = Spelt> {
    items(list).filter_map(move |item| {
        let (sign, body) = item.split_at(usize::from(item.starts_with('-')));
        let (text, is_frame) = match frame(body) {
            Some(method) => (format!("{sign}{method}"), true),
            None if has_methods => (unquoted(&without_parameters(item)).to_owned(), false),
            None => (item.to_owned(), false),
        };
        let name = text.trim_start_matches(['-', ' ']).replace("::", ".").replace(['#', '/'], ".");
        (!text.is_empty()).then_some(Spelt { excludes: text.starts_with('-'), text, name, is_frame })
    })
}

/// Commas and line breaks part them, but not within brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (last_close, mut next, mut is_in_brackets) = (list.rfind(')').unwrap_or(0), 0, false);
    let is_separator = move |character: char| {
        next += character.len_utf8();
        is_in_brackets = character != ')' && (is_in_brackets || character == '(' && next <= last_close);
        !is_in_brackets && matches!(character, ',' | '\n')
    };
    list.split(is_separator).map(unquoted)
}

fn without_parameters(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) =
        rest.split_once('(').and_then(|(before, open)| Some((before, open.split_once(')')?.1)))
    {
        kept.push_str(before);
        rest = after;
    }
    kept + rest
}

/// The class and method of a line such as `at app//com.acme.Cart.add(Cart.java:7) ~[shop.jar:1.0]`.
pub(super) fn frame(line: &str) -> Option<String> {
    let after_at = line.trim().strip_prefix("at").filter(|rest| rest.starts_with(char::is_whitespace));
    let rest = after_at.unwrap_or(line).trim();
    let (name, source) = rest.split_once('(').unwrap_or((rest, ""));
    let source = source.split_once(')').map_or("", |(source, _jar)| source);
    let has_line = source.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    let is_frame =
        after_at.is_some() || has_line || ["Native Method", "Unknown Source"].contains(&source) || name.contains("//");
    let (class, method) = name.rsplit_once('.').filter(|_| is_frame)?;
    let is_address = |(_, address): &(&str, &str)| address.starts_with(|it: char| it.is_ascii_digit());
    let class = class.rsplit_once('/').filter(is_address).map_or(class, |(hidden, _)| hidden);
    // A loader and a module end in a slash. So do packages in a class file, but there no name has a dot.
    let class = match class.rsplit_once('/') {
        Some((_, last)) if class.contains(['.', '@']) || class.contains("//") => last,
        _ => class,
    };
    (!class.contains(char::is_whitespace)).then(|| format!("{}.{}", class.replace('/', "."), method.trim_end()))
}
