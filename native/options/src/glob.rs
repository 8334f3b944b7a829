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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Glob {
    tokens: Vec<Token>,
    /// Whether dots part names. They do not in a method's or a thread's name.
    dotted: bool,
}

impl Glob {
    pub fn of_type(pattern: &str) -> Self {
        Self::new(&pattern.replace('$', "."), true)
    }

    pub fn of_name(pattern: &str) -> Self {
        Self::new(pattern, false)
    }

    fn new(pattern: &str, dotted: bool) -> Self {
        let mut tokens = Vec::new();
        for character in pattern.chars() {
            let token = match (tokens.last(), character) {
                (Some(Token::Run | Token::Any), '*') => tokens.pop().map(|_| Token::Any),
                (Some(Token::Any), '.') if dotted => tokens.pop().map(|_| Token::AnyPackages),
                (_, '*') => Some(Token::Run),
                (_, '?') => Some(Token::One),
                (_, other) => Some(Token::Literal(other)),
            };
            tokens.extend(token);
        }
        Glob { tokens, dotted }
    }

    /// Takes time in proportion to pattern times text, whatever the pattern.
    pub fn matches(&self, text: &str) -> bool {
        let plain = |character| if self.dotted && character == '$' { '.' } else { character };
        // Nearly every name fails at once on a literal at either end.
        let differs = |token: Option<&Token>, character: Option<char>| matches!(token, Some(&Token::Literal(literal)) if character.map(plain) != Some(literal));
        if differs(self.tokens.first(), text.chars().next()) || differs(self.tokens.last(), text.chars().next_back()) {
            return false;
        }

        let text: Vec<char> = text.chars().map(plain).collect();
        let in_name = |character: char| !self.dotted || character != '.';
        // `reached[n]` says whether the tokens so far match the first n characters.
        let mut reached = vec![false; text.len() + 1];
        reached[0] = true;
        for &token in &self.tokens {
            let mut before = reached[0];
            let mut any_before = before;
            reached[0] &= matches!(token, Token::Run | Token::Any | Token::AnyPackages);
            for (index, &character) in text.iter().enumerate() {
                let here = reached[index + 1];
                reached[index + 1] = match token {
                    Token::Literal(literal) => before && character == literal,
                    Token::One => before && in_name(character),
                    Token::Run => here || reached[index] && in_name(character),
                    Token::Any => here || any_before,
                    Token::AnyPackages => here || any_before && character == '.',
                };
                (before, any_before) = (here, any_before || here);
            }
            if !reached.contains(&true) {
                return false;
            }
        }
        reached[text.len()]
    }
}
