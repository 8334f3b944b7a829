//! Wildcards over Java names: `**` spans packages, `*` and `?` stay within a name, and `$` equals `.`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token {
    Literal(char),
    /// `?`
    One,
    /// `*`
    Run,
    /// `**`
    Any,
    /// `**.`, which also stands for no package at all.
    AnyPackages,
}

/// How much of a text has to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// From its start, a `.` or a `$`, to its end.
    LastParts,
    /// From one such bound to another.
    AnyParts,
    Anywhere,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Glob {
    tokens: Vec<Token>,
    /// Whether dots part names. They do not in a method's or a thread's name.
    is_dotted: bool,
    ignores_case: bool,
}

impl Glob {
    pub fn of_type(pattern: &str) -> Self {
        Self::new(&pattern.replace('$', "."), true)
    }

    pub fn of_name(pattern: &str) -> Self {
        Self::new(pattern, false)
    }

    fn new(pattern: &str, is_dotted: bool) -> Self {
        let mut tokens = Vec::new();
        for character in pattern.chars() {
            let token = match (tokens.last(), character) {
                (Some(Token::Run | Token::Any), '*') => tokens.pop().map(|_| Token::Any),
                (Some(Token::Any), '.') => tokens.pop().map(|_| Token::AnyPackages),
                (_, '*') => Some(Token::Run),
                (_, '?') => Some(Token::One),
                (_, other) => Some(Token::Literal(other)),
            };
            tokens.extend(token);
        }
        Glob { tokens, is_dotted, ignores_case: false }
    }

    pub fn ignoring_case(mut self) -> Self {
        for token in &mut self.tokens {
            if let Token::Literal(literal) = token {
                *literal = lower_case(*literal);
            }
        }
        Glob { ignores_case: true, ..self }
    }

    /// Takes time in proportion to pattern times text, whatever the pattern.
    pub fn matches(&self, text: &str, extent: Extent) -> bool {
        // A thread's name is tried for each recording, so plain text is found without allocating.
        if extent == Extent::Anywhere && self.tokens.iter().all(|token| matches!(token, Token::Literal(_))) {
            return offsets_from(text, 0).any(|start| {
                let literals = text[start..].chars().map(|it| Token::Literal(self.plain(it)));
                literals.take(self.tokens.len()).eq(self.tokens.iter().copied())
            });
        }
        // Nearly every name fails at once on a literal at either end.
        let may_be = |token: Option<&Token>, character: Option<char>| match token {
            Some(&Token::Literal(literal)) => character.map(|it| self.plain(it)) == Some(literal),
            _ => true,
        };
        let must_end = matches!(extent, Extent::Whole | Extent::LastParts);
        if must_end && !may_be(self.tokens.last(), text.chars().next_back()) {
            return false;
        }
        let may_start = |start: &usize| may_be(self.tokens.first(), text[*start..].chars().next());
        // The rising offsets up to which the tokens so far can match.
        let mut reached: Vec<_> = match extent {
            Extent::Whole => std::iter::once(0).filter(may_start).collect(),
            Extent::LastParts | Extent::AnyParts => {
                let bounds = text.bytes().zip(1..).filter(|(byte, _)| matches!(byte, b'.' | b'$'));
                std::iter::once(0).chain(bounds.map(|(_, end)| end)).filter(may_start).collect()
            }
            Extent::Anywhere => offsets_from(text, 0).filter(may_start).collect(),
        };
        for &token in &self.tokens {
            if reached.is_empty() {
                return false;
            }
            self.advance(&mut reached, token, text);
        }
        reached.iter().any(|&end| match extent {
            Extent::Whole | Extent::LastParts => end == text.len(),
            Extent::AnyParts => end == text.len() || text[end..].starts_with(['.', '$']),
            Extent::Anywhere => true,
        })
    }

    fn advance(&self, reached: &mut Vec<usize>, token: Token, text: &str) {
        let is_in_name = |character: char| !self.is_dotted || self.plain(character) != '.';
        let step = |at: &mut usize, fits: &dyn Fn(char) -> bool| {
            text[*at..].chars().next().filter(|&next| fits(next)).map(|next| *at += next.len_utf8()).is_some()
        };
        match token {
            Token::Literal(literal) => reached.retain_mut(|at| step(at, &|next| self.plain(next) == literal)),
            Token::One => reached.retain_mut(|at| step(at, &is_in_name)),
            Token::Run => {
                for mut at in std::mem::replace(reached, Vec::with_capacity(text.len() + 1)) {
                    if reached.last().is_none_or(|&last| last < at) {
                        reached.push(at);
                        reached.extend(std::iter::from_fn(|| step(&mut at, &is_in_name).then_some(at)));
                    }
                }
            }
            Token::Any => *reached = offsets_from(text, reached[0]).collect(),
            Token::AnyPackages => {
                let later = text.bytes().zip(1..).skip(reached[0]);
                let dots = later.filter(|&(byte, _)| byte == b'.' || byte == b'$' && self.is_dotted);
                reached.extend(dots.map(|(_, end)| end));
                reached.sort_unstable();
                reached.dedup();
            }
        }
    }

    #[inline]
    fn plain(&self, character: char) -> char {
        match character {
            '$' if self.is_dotted => '.',
            _ if self.ignores_case => lower_case(character),
            _ => character,
        }
    }
}

#[inline]
fn lower_case(character: char) -> char {
    if character.is_ascii() {
        character.to_ascii_lowercase()
    } else {
        character.to_lowercase().next().unwrap_or(character)
    }
}

/// Those of its characters, and of its end.
fn offsets_from(text: &str, start: usize) -> impl Iterator<Item = usize> {
    (start..text.len() + 1).filter(|&at| text.is_char_boundary(at))
}
