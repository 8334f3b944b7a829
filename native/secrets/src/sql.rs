//! The values that a statement gives to the columns of secrets, or compares with them.

use crate::parameters::number_of_name;
use crate::text::{Span, Text};
use crate::words::is_among;
use crate::{Secrecy, SecretNames};

/// These end what is said of a column.
const CONNECTIVES: &str =
    "and fetch from group having limit offset on or order returning set then union values when where";

pub enum Secret {
    /// Without its quotes.
    Literal(Span),
    /// Counted from one, or made of its name.
    Parameter(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'t> {
    Name(&'t str),
    Literal,
    Number,
    Parameter,
    /// Such as `:p`.
    NamedParameter,
    Sign(u8),
}

/// By more than its first word, with which a sentence or a request may begin too.
pub fn is_statement(text: Text<'_>) -> bool {
    let mut tokens = tokens(text).map(|(token, _)| token);
    let (Some(Token::Name(verb)), mut letters) = (tokens.next(), [0; 8]) else { return false };
    letters.iter_mut().zip(verb.bytes()).for_each(|(to, letter)| *to = letter.to_ascii_lowercase());
    let (within, wanted) = match &letters[..verb.len().min(letters.len())] {
        b"insert" | b"merge" | b"replace" | b"upsert" => (2, "into"),
        b"delete" => (2, "from"),
        b"update" => (8, "set"),
        b"select" | b"with" => (usize::MAX, "from"),
        b"alter" | b"create" | b"grant" => (usize::MAX, "identified password table"),
        _ => return false,
    };
    tokens.take(within).any(|token| matches!(token, Token::Name(word) if is_among(word, wanted)))
}

pub fn secrets(names: &SecretNames, text: Text<'_>) -> Vec<Secret> {
    let (mut found, mut parameters, mut reading) = (Vec::new(), 0, Reading::default());
    let (tokens, is_secret): (Vec<_>, _) =
        (tokens(text).collect(), |name: &str| names.of_key(name.as_bytes()) != Secrecy::None);
    let is_telling = |name: &str| is_secret(name) || names.knows_shapes && name.eq_ignore_ascii_case("identified");
    if !tokens.iter().any(|(token, _)| matches!(token, Token::Name(name) if is_telling(name))) {
        return found;
    }
    // Oracle's driver binds by position what has a name.
    let counted =
        if tokens.iter().any(|it| it.0 == Token::Parameter) { Token::Parameter } else { Token::NamedParameter };
    for (index, (token, span)) in tokens.iter().cloned().enumerate() {
        let at = |offset| tokens.get(index.wrapping_add_signed(offset)).map(|(token, _)| *token);
        let is_after = |wanted| at(-1) == Some(Token::Sign(wanted));
        // As in `? = u.password`.
        let names_secret = |offset| matches!(at(offset), Some(Token::Name(name)) if is_secret(name));
        let is_compared = || {
            at(1) == Some(Token::Sign(b'=')) && (names_secret(2) || at(3) == Some(Token::Sign(b'.')) && names_secret(4))
        };
        parameters += u32::from(token == counted);
        match token {
            Token::Literal if reading.is_secret() || is_compared() => found.push(Secret::Literal(span)),
            // Not the length in `password varchar(255)`.
            Token::Number if reading.is_secret() && (is_after(b'=') || reading.row.is_some()) => {
                found.push(Secret::Literal(span))
            }
            Token::Parameter if reading.is_secret() || is_compared() => {
                found.push(Secret::Parameter(text.str(span.start + 1..span.end).parse().unwrap_or(parameters)));
            }
            Token::NamedParameter if reading.is_secret() || is_compared() => {
                found.push(Secret::Parameter(number_of_name(&text.bytes[span.start + 1..span.end])));
                found.extend((token == counted).then_some(Secret::Parameter(parameters)));
            }
            Token::Name(name) if is_after(b')') && is_among(name, "values value") => reading.take_values(),
            // That is a row without its brackets.
            Token::Name(name)
                if is_after(b')') && is_among(name, "select") && text.has(tokens[0].1.start, "insert") =>
            {
                reading.take_selection()
            }
            Token::Name(name) => reading.take_name(name, is_telling(name)),
            // H2's `MERGE … KEY (id)` lies between the columns and their values.
            Token::Sign(b'(') if matches!(at(-1), Some(Token::Name(name)) if is_among(name, "key")) => {
                reading.take_aside()
            }
            Token::Sign(sign) => reading.take_sign(sign),
            Token::Literal | Token::Number | Token::Parameter | Token::NamedParameter => {}
        }
    }
    found
}

#[derive(Default)]
struct Reading {
    depth: usize,
    /// At which depth a secret's column was named, while what follows is still about it.
    column_at: Option<usize>,
    /// For each name within the last brackets, whether it is a secret's.
    columns: Vec<bool>,
    /// Within `VALUES`: its depth, and the column that is being given.
    row: Option<(usize, usize)>,
    is_selection: bool,
    /// Within brackets that list no columns to insert.
    is_aside: bool,
}

impl Reading {
    fn is_secret(&self) -> bool {
        self.column_at.is_some() || self.row.is_some_and(|(_, column)| self.columns.get(column) == Some(&true))
    }

    fn take_values(&mut self) {
        (self.row, self.column_at) = (Some((self.depth, 0)), None);
    }

    fn take_selection(&mut self) {
        self.take_values();
        (self.depth, self.is_selection) = (self.depth + 1, true);
    }

    fn take_aside(&mut self) {
        (self.depth, self.is_aside) = (self.depth + 1, true);
    }

    fn take_name(&mut self, name: &str, is_secret: bool) {
        if self.is_selection && is_among(name, CONNECTIVES) {
            (self.depth, self.is_selection) = (self.depth.saturating_sub(1), false);
        }
        self.row.take_if(|(depth, _)| *depth == self.depth);
        if is_among(name, CONNECTIVES) {
            self.column_at = None;
        } else if is_secret {
            self.column_at.get_or_insert(self.depth);
        }
        if let Some(column) = self.columns.last_mut().filter(|_| self.row.is_none() && self.depth > 0 && !self.is_aside)
        {
            *column |= is_secret;
        }
    }

    fn take_sign(&mut self, sign: u8) {
        match (sign, &mut self.row) {
            (b'(', Some((depth, column))) if *depth == self.depth => *column = 0,
            (b',', Some((depth, column))) if *depth + 1 == self.depth => *column += 1,
            (b'(', None) => self.columns = vec![false],
            (b',', None) if self.depth > 0 && !self.is_aside => self.columns.push(false),
            _ => {}
        }
        match sign {
            b'(' => self.depth += 1,
            b')' => {
                (self.depth, self.is_aside) = (self.depth.saturating_sub(1), false);
                // `lower(token) = ?` is still about that column.
                self.column_at = self.column_at.map(|depth| depth.min(self.depth));
            }
            b',' | b';' => drop(self.column_at.take_if(|depth| *depth >= self.depth)),
            _ => {}
        }
    }
}

/// Without comments and spaces.
pub fn tokens(text: Text<'_>) -> impl Iterator<Item = (Token<'_>, Span)> {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = text.run(next, |byte| byte.is_ascii_whitespace());
            let (token, span) = match *text.bytes.get(start)? {
                b'/' if text.has(start, "/*") => (None, start..text.find(start, b"*/")? + 2),
                b'-' if text.has(start, "--") => (None, start..text.run(start, |byte| byte != b'\n')),
                b'\'' => (Some(Token::Literal), start + 1..end_of_string(text, start + 1)),
                b'?' => (Some(Token::Parameter), start..text.run(start + 1, |byte| byte.is_ascii_digit())),
                // Not the cast in `a::text`.
                b':' if is_in_word(text.at(start + 1)) && text.before(start) != b':' => {
                    (Some(Token::NamedParameter), start..text.run(start + 1, is_in_word))
                }
                b'0'..=b'9' => (Some(Token::Number), start..text.run(start, is_in_word)),
                b'$' => (None, start..text.run(start + 1, is_in_word)),
                byte if is_in_word(byte) => {
                    let word = start..text.run(start, is_in_word);
                    (Some(Token::Name(text.str(word.clone()))), word)
                }
                sign => (Some(Token::Sign(sign)), start..start + 1),
            };
            next = span.end + usize::from(token == Some(Token::Literal));
            if let Some(token) = token {
                return Some((token, span));
            }
        }
    })
}

/// Two quotes in a row stand for one. So does one after a backslash, as in MySQL, if a word goes on after it.
fn end_of_string(text: Text<'_>, start: usize) -> usize {
    let mut end = text.run(start, |byte| byte != b'\'');
    while text.has(end, "''") || text.before(end) == b'\\' && text.at(end + 1).is_ascii_alphanumeric() {
        end = text.run(end + 2, |byte| byte != b'\'');
    }
    end
}
