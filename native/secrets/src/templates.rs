//! Templates such as `password={}` and `password=%s`. Filled with a sample, one is judged like any other text.

use crate::text::{Span, Text};

/// It looks made up, but is too short to be taken for more than a parser's token after `token:`.
const SAMPLE: &[u8] = b"aB3dE5f";
/// Of a placeholder.
const LONGEST: usize = 24;

#[derive(Default)]
pub struct Filled {
    pub bytes: Vec<u8>,
    /// Where each sample begins, and the number of its argument, counted from one.
    places: Vec<(usize, u32)>,
}

impl Filled {
    /// Nothing for a text without placeholders.
    pub fn of(template: Text<'_>) -> Option<Self> {
        let may_begin_one = |byte: u8| (byte == b'{') | (byte == b'%');
        // Without a branch for each byte, which is quicker for the many texts that have none.
        template.bytes.iter().fold(false, |has_any, &byte| has_any | may_begin_one(byte)).then_some(())?;
        let (mut filled, [mut done, mut literal_end], [mut braces, mut percents]) = (Filled::default(), [0; 2], [0; 2]);
        for at in (0..template.bytes.len()).filter(|&at| may_begin_one(template.at(at))) {
            let placeholder = match template.at(at) {
                _ if at < done.max(literal_end) => None,
                b'{' => in_braces(template, at, &mut braces),
                _ if template.has(at, "%%") => {
                    literal_end = at + 2;
                    None
                }
                _ => after_percent(template, at, &mut percents),
            };
            if let Some((end, number)) = placeholder {
                filled.bytes.extend(&template.bytes[done..at]);
                filled.places.push((filled.bytes.len(), number));
                filled.bytes.extend(SAMPLE);
                done = end;
            }
        }
        (done > 0).then(|| filled.bytes.extend(template.from(done)))?;
        Some(filled)
    }

    /// The arguments that make up this secret. It may run on to the end of its line, but a word ends what is said of it.
    pub fn arguments_in(&self, secret: Span) -> impl Iterator<Item = u32> {
        let mut last_end = None;
        self.places.iter().filter(move |(start, _)| secret.contains(start)).map_while(move |&(start, number)| {
            let between = last_end.replace(start + SAMPLE.len()).map_or(&[][..], |end| &self.bytes[end..start]);
            (!between.iter().any(u8::is_ascii_alphabetic)).then_some(number)
        })
    }
}

/// SLF4J's `{}`, or `MessageFormat`'s `{0}` and `{0,number}`. Returns its end and its number, as does the next.
fn in_braces(template: Text<'_>, start: usize, count: &mut u32) -> Option<(usize, u32)> {
    if template.has(start, "{}") && template.before(start) != b'\\' {
        *count += 1;
        return Some((start + 2, *count));
    }
    let (index, digits_end) = number_at(template, start + 1)?;
    let end = template.run_within(digits_end, LONGEST, |byte| byte != b'}');
    (b",}".contains(&template.at(digits_end)) && template.at(end) == b'}').then_some((end + 1, index + 1))
}

/// `Formatter`'s `%s`, `%-8.2f` and `%2$s`.
fn after_percent(template: Text<'_>, start: usize, count: &mut u32) -> Option<(usize, u32)> {
    let explicit = number_at(template, start + 1).filter(|&(_, end)| template.at(end) == b'$');
    let flags = explicit.map_or(start, |(_, end)| end) + 1;
    let conversion = template.run_within(flags, LONGEST, |byte| byte.is_ascii_digit() || b"-#+,(.".contains(&byte));
    b"bcdefghostx".contains(&template.at(conversion).to_ascii_lowercase()).then_some(())?;
    *count += u32::from(explicit.is_none());
    Some((conversion + 1, explicit.map_or(*count, |(number, _)| number)))
}

/// With its end.
fn number_at(template: Text<'_>, start: usize) -> Option<(u32, usize)> {
    let end = template.run_within(start, 2, |byte| byte.is_ascii_digit());
    Some((template.str(start..end).parse().ok()?, end))
}
