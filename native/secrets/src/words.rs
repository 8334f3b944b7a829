//! The words of a name, however it is spelt: `apiKey`, `APIKey`, `api_key` and `X-Api-Key` all end in `api` and `key`.

pub struct Words {
    /// In lower case, with nothing between the words.
    pub letters: String,
    /// Where each word begins, and where the last one ends.
    bounds: Vec<usize>,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let (mut letters, mut bounds) = (String::new(), Vec::new());
        let (mut characters, mut before) = (name.chars().peekable(), ' ');
        while let Some(character) = characters.next() {
            let ends_acronym = || characters.peek().is_some_and(|next| next.is_lowercase());
            let is_capital_start = character.is_uppercase() && (!before.is_uppercase() || { ends_acronym }());
            if character.is_alphanumeric() {
                if is_capital_start || !before.is_alphanumeric() || before.is_numeric() != character.is_numeric() {
                    bounds.push(letters.len());
                }
                letters.extend(character.to_lowercase());
            }
            before = character;
        }
        bounds.push(letters.len());
        Words { letters, bounds }
    }

    pub fn is_bound(&self, at: usize) -> bool {
        self.bounds.contains(&at)
    }

    pub fn has_bound_within(&self, start: usize, end: usize) -> bool {
        self.bounds.iter().any(|&bound| start < bound && bound < end)
    }

    /// Numbers are left out, here and in [`Self::before`].
    pub fn after(&self, at: usize) -> impl Iterator<Item = &str> {
        self.all().filter(move |(start, _)| *start >= at).map(|(_, word)| word)
    }

    /// The word that ends there.
    pub fn before(&self, at: usize) -> &str {
        self.all().filter(|(start, word)| start + word.len() <= at).last().map_or("", |(_, word)| word)
    }

    fn all(&self) -> impl Iterator<Item = (usize, &str)> {
        let words = self.bounds.windows(2).map(|ends| (ends[0], &self.letters[ends[0]..ends[1]]));
        words.filter(|(_, word)| !word.starts_with(char::is_numeric))
    }
}

/// Whether a list, with spaces between its words, has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}
