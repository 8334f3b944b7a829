//! Which names are those of secrets.

use crate::words::{Words, is_among};

const BUILT_IN: [(Place, &str); 4] = [
    (
        Place::AtEndOfWord,
        "password passwd passphrase passcode secret token authorization credential cookie jsessionid cardnumber apikey \
         accesskey privatekey signingkey encryptionkey masterkey accountkey licensekey hmackey jwtkey sshkey storepass keypass authheader",
    ),
    (Place::Whole, "pwd cvv cvc otp"),
    (Place::Last, "pass auth jwt bearer sig"),
    (Place::LastOfVariable, "key"),
];

/// A name that ends in one of these only says something about a secret.
const DESCRIBING: &str = "age algorithm attempts audience class column count date dir directory domain duration enabled \
    encoder end endpoint expiration expires expiry file filename format idx index issuer kind label len length lifetime \
    limit line location method millis minutes mode name names number offset path pattern policy pos position prefix provider regex \
    required scheme scope scopes seconds size start state status strength symbol time timeout ttl type types uri url validity";
/// What follows one of these is not what the name is of: `passwordForName`.
const PREPOSITIONS: &str = "as at by for from in of to with";
/// Before a plural.
const COUNTING: &str = "max maximum min minimum n num of total";
/// Before `token`.
const OF_PARSERS: &str = "lookahead next peek unexpected";
/// Before `key`.
const OF_PLAIN_KEYS: &str = "bundle cache config foreign group hash idempotency index lookup map message object partition \
    primary property public range routing row shard sort unique";
/// Before `token`, these leave no doubt.
const OF_LOGINS: &str = "access api auth authentication bearer csrf id jwt oauth refresh reset security session";
/// What a holder calls its content. In `passwordhash` they may follow without a break.
const CONTENTS: &str = "bytes chars content data encoded hash key raw str string text val value values";

/// What is hidden of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Secrecy {
    None,
    /// As [`Self::OfText`], but it may well be no secret: `tokens`.
    DoubtfulText,
    /// As [`Self::Whole`], but it may well be a parser's `token`.
    Doubtful,
    /// Text and bytes. A number called `firstPass` is a count.
    OfText,
    /// Numbers too.
    Whole,
}

impl Secrecy {
    pub fn hides_numbers(self) -> bool {
        matches!(self, Secrecy::Doubtful | Secrecy::Whole)
    }

    /// For what a method's name says, which may return a status.
    pub fn of_text(self) -> Self {
        match self {
            Secrecy::Doubtful => Secrecy::DoubtfulText,
            Secrecy::Whole => Secrecy::OfText,
            secrecy => secrecy,
        }
    }
}

/// Where in a name a word counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// Also in `PGPASSWORD`.
    AtEndOfWord,
    Whole,
    Last,
    /// In a name such as `STRIPE_KEY`.
    LastOfVariable,
}

#[derive(Clone, Debug)]
pub struct SecretNames {
    words: Vec<(String, Place)>,
    /// The sets of three letters that the words begin with. Most names have none, which spares splitting them.
    beginnings: Box<[u32; 1024]>,
    has_short_word: bool,
    /// Whether text is also judged by its shape.
    pub(crate) knows_shapes: bool,
}

impl Default for SecretNames {
    fn default() -> Self {
        let mut names = SecretNames { knows_shapes: true, ..SecretNames::none() };
        for (place, words) in BUILT_IN {
            words.split_ascii_whitespace().for_each(|word| names.push(word.to_owned(), place));
        }
        names
    }
}

impl SecretNames {
    /// A longer text is data.
    pub const LONGEST_KEY: usize = 100;

    /// It hides nothing at all.
    pub fn none() -> Self {
        SecretNames { words: Vec::new(), beginnings: Box::new([0; 1024]), has_short_word: false, knows_shapes: false }
    }

    pub fn hides_any(&self) -> bool {
        self.knows_shapes || !self.words.is_empty()
    }

    pub fn add(&mut self, name: &str) {
        self.push(Words::of(name).letters, Place::AtEndOfWord);
    }

    pub fn remove(&mut self, name: &str) {
        let letters = Words::of(name).letters;
        self.words.retain(|(word, _)| *word != letters);
    }

    fn push(&mut self, word: String, place: Place) {
        match trigrams(word.bytes()).nth(2).filter(|_| word.is_ascii()) {
            Some(beginning) => self.beginnings[beginning / 32] |= 1 << (beginning % 32),
            None => self.has_short_word |= !word.is_empty(),
        }
        self.words.extend((!word.is_empty()).then_some((word, place)));
    }

    /// Of a parameter, a field or a column.
    pub fn of(&self, name: &str) -> Secrecy {
        if !self.may_be_in(name.bytes()) {
            return Secrecy::None;
        }
        let (words, is_variable) = (Words::of(name), name.contains('_') && !name.contains(char::is_lowercase));
        let known = self.words.iter().filter(|(_, place)| is_variable || *place != Place::LastOfVariable);
        let found = known.flat_map(|(word, place)| words.letters.match_indices(&**word).map(move |it| (it, *place)));
        found.map(|((start, word), place)| judge(&words, start, word, place)).max().unwrap_or(Secrecy::None)
    }

    /// Of what a method such as `getApiKey`, `readPassword` or `password` gives or takes, but not `allocTokenBuffer`.
    pub fn of_accessor(&self, method: &str) -> Secrecy {
        let secrecy = self.of(method);
        if secrecy == Secrecy::None || ["get", "set", "with"].iter().any(|verb| method.starts_with(verb)) {
            return secrecy;
        }
        let letters = Words::of(method).letters;
        let is_last = |(word, _): &(String, _)| letters.trim_end_matches('s').ends_with(word.trim_end_matches('s'));
        // `checkPassword` may well return a status.
        if self.words.iter().any(is_last) { secrecy.of_text() } else { Secrecy::None }
    }

    /// Of the value under a key. A text that merely mentions a secret, such as JSON, SQL or a sentence, is no key.
    pub fn of_key<Unit: Copy + Into<u16>>(&self, key: &[Unit]) -> Secrecy {
        let units = || key.iter().map(|&unit| unit.into());
        if key.len() > Self::LONGEST_KEY || !self.may_be_in(units().map(|unit| unit as u8)) {
            return Secrecy::None;
        }
        let key: String = char::decode_utf16(units()).flatten().collect();
        let is_name = !key.contains(['"', '\'', '{', '}', '<', '>', '=', ',', ';', '(', ')', '?']);
        if is_name && key.matches(' ').count() <= 2 { self.of(&key) } else { Secrecy::None }
    }

    /// Whether the item after this one is a secret: it is a flag such as `--password` or `-p`, or the name of a header.
    pub fn announces<Unit: Copy + Into<u16>>(&self, item: &[Unit]) -> bool {
        let units = || item.iter().map(|&unit| unit.into());
        let lower_case = || units().map(|unit| (unit as u8).to_ascii_lowercase());
        let is = |text: &str| lower_case().eq(text.bytes());
        let is_flag_or_header = || units().any(|unit| unit == u16::from(b'-')) || is("authorization") || is("cookie");
        self.may_name_secret(item) && is_flag_or_header()
    }

    /// As a key, or as a flag.
    pub(crate) fn may_name_secret<Unit: Copy + Into<u16>>(&self, text: &[Unit]) -> bool {
        let is_short_flag = matches!(text, &[dash, letter] if [dash.into(), letter.into()] == b"-p".map(u16::from));
        is_short_flag && self.knows_shapes || self.of_key(text) != Secrecy::None
    }

    /// Whether the objects of a class, such as `Password` or `AccessToken`, are secrets. A parser's `Token` is none.
    pub fn is_type(&self, class: &str) -> bool {
        let name = class.rsplit(['.', '$']).next().unwrap_or(class);
        self.of_accessor(name) != Secrecy::None && {
            let words = Words::of(name);
            words.letters.strip_suffix("token").is_none_or(|start| is_among(words.before(start.len()), OF_LOGINS))
        }
    }

    /// Of a field, a parameter or an accessor. Within a class such as `Password`, `value` is a secret's name too.
    pub fn of_member(&self, class: &str, name: &str) -> Secrecy {
        match self.of(name) {
            Secrecy::None if self.is_type(class) && is_content(name) => Secrecy::Whole,
            secrecy => secrecy,
        }
    }

    /// Whether the text is one of the words and no more, as a key or a flag would be.
    pub(crate) fn is_word(&self, text: &[u8]) -> bool {
        let letters = || text.iter().filter(|it| !b"-_.".contains(it)).map(u8::to_ascii_lowercase);
        self.words.iter().any(|(word, _)| letters().eq(word.bytes()))
    }

    /// Whether its letters have one of the words in them. That is far cheaper to learn than where its own words end.
    #[inline]
    fn may_be_in(&self, name: impl Iterator<Item = u8> + Clone) -> bool {
        let letters = name.filter(u8::is_ascii_alphanumeric);
        let has_word_at = |start| {
            let rest = letters.clone().skip(start).map(|letter| letter.to_ascii_lowercase());
            let mut beginning = [0; 8];
            beginning.iter_mut().zip(rest).for_each(|(to, letter)| *to = letter);
            self.words.iter().any(|(word, _)| word.bytes().zip(beginning).all(|(one, other)| one == other))
        };
        let begins_word = |trigram: usize| self.beginnings[trigram / 32] >> (trigram % 32) & 1 != 0;
        self.has_short_word
            || trigrams(letters.clone()).skip(2).enumerate().any(|(start, it)| begins_word(it) && has_word_at(start))
    }
}

/// For each letter or digit, a number of 15 bits for it and the two before it, whatever their case.
fn trigrams(letters: impl Iterator<Item = u8>) -> impl Iterator<Item = usize> {
    letters.scan(0, |last_three, letter| {
        *last_three = (*last_three << 5 | usize::from(letter % 32)) % (1 << 15);
        Some(*last_three)
    })
}

fn is_content(member: &str) -> bool {
    let words = Words::of(member);
    words.after(0).all(|word| is_among(word, CONTENTS) || is_among(word, "as get set to")) && !words.letters.is_empty()
}

/// What it means that the name's letters have `word` at `start`.
fn judge(words: &Words, start: usize, word: &str, place: Place) -> Secrecy {
    let (end, before) = (start + word.len(), words.before(start));
    let begins = words.is_bound(start) || place == Place::AtEndOfWord && !words.has_bound_within(start, end);
    let mut endings = ["", "s"].into_iter().chain(CONTENTS.split(' ').filter(|_| place == Place::AtEndOfWord));
    let ending = endings.find(|it| words.letters[end..].starts_with(it) && words.is_bound(end + it.len()));
    let Some(ending) = ending.filter(|_| begins) else { return Secrecy::None };
    let last = words.after(end + ending.len()).take_while(|word| !is_among(word, PREPOSITIONS)).last();
    match place {
        _ if last.is_some_and(|last| is_among(last, DESCRIBING)) => Secrecy::None,
        _ if ending == "s" && is_among(before, COUNTING) => Secrecy::None,
        _ if word == "token" && is_among(before, OF_PARSERS) => Secrecy::None,
        Place::Last | Place::LastOfVariable if last.is_some() => Secrecy::None,
        Place::LastOfVariable if before.is_empty() || is_among(before, OF_PLAIN_KEYS) => Secrecy::None,
        Place::Last | Place::LastOfVariable => Secrecy::OfText,
        _ if word == "token" && words.is_bound(start) && !is_among(before, OF_LOGINS) => {
            if ending == "s" || last == Some("id") { Secrecy::DoubtfulText } else { Secrecy::Doubtful }
        }
        _ if last == Some("id") => Secrecy::OfText,
        _ => Secrecy::Whole,
    }
}
