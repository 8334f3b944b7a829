//! The statements that have a parameter for the column of a secret or that may select one, and what is read from those.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use lru::LruCache;
use parking_lot::Mutex;

use crate::{Clue, Column};

const REMEMBERED: usize = 10_000;

/// An object's type and identity.
type Key = (u32, u32);

#[derive(Default)]
pub struct Statements {
    /// By their numbers.
    parameters: ByObject<u32>,
    selected: ByObject<Column>,
    /// Apart from the statements, which many short-lived result sets would push out. Their metadata is here too.
    results: ByObject<Column>,
    /// What a `Clob` or a `Blob` was read from.
    contents: ByObject<Reading>,
    /// Whether a starred column is a secret's, by its query: as the program's own questions to the driver have shown.
    starred: Recent<(u64, Column), bool>,
    ever_selected: AtomicU8,
}

/// What any statement has selected so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selected(u8);

impl Selected {
    pub const BITS: u32 = 3;
    pub const NOTHING: Self = Selected(0);
    const SECRETS: u8 = 1;
    const STARS: u8 = 2;
    const STREAMS: u8 = 4;

    pub fn bits(self) -> u32 {
        self.0.into()
    }

    pub fn secrets(self) -> bool {
        self.0 & Self::SECRETS != 0
    }

    /// Whether a driver has given a stream of what may be a secret.
    pub fn streams(self) -> bool {
        self.0 & Self::STREAMS != 0
    }

    pub fn any(self) -> bool {
        self != Self::NOTHING
    }
}

/// What the value of a column is, if it is not harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Secret,
    /// Only a `*` selects it, and nothing has told its name.
    Unnamed {
        query: u64,
        number: u32,
    },
}

/// What is to be known of a call's result.
pub enum Outcome {
    Statement {
        parameters: Vec<u32>,
        columns: Vec<Column>,
    },
    /// Or its metadata.
    ResultSet(Vec<Column>),
    Value(Reading),
    /// It is the label of the starred column with this number.
    Label {
        query: u64,
        number: u32,
    },
    /// It is the number of the one with this label.
    Number {
        query: u64,
        label: Column,
        is_secret: bool,
    },
}

impl Outcome {
    /// Whether the driver may have a secret in its hands until the call ends.
    pub fn veils(&self) -> bool {
        match self {
            Outcome::ResultSet(columns) => columns.iter().any(|column| !column.is_starred()),
            other => matches!(other, Outcome::Value(_)),
        }
    }
}

/// A call's first argument or its result, as far as that can name a column.
#[derive(Clone, Copy)]
pub struct Naming {
    pub column: Column,
    /// It is a label that makes its column a secret's.
    pub is_secret: bool,
}

impl Naming {
    pub fn by_number(number: u32) -> Self {
        Naming { column: Column::At(number), is_secret: false }
    }
}

impl Statements {
    /// Nothing if there is nothing to learn of the statement, nor to forget.
    pub fn preparing(&self, parameters: Vec<u32>, columns: Vec<Column>) -> Option<Outcome> {
        let matters =
            !parameters.is_empty() || !columns.is_empty() || self.parameters.has_any() || self.selected().any();
        matters.then_some(Outcome::Statement { parameters, columns })
    }

    /// The same for a result set. It takes the columns of the call's own SQL, if that has any.
    pub fn executing(&self, statement: Key, columns: Option<&[Column]>) -> Option<Outcome> {
        columns.into_iter().for_each(|columns| self.select(statement, columns));
        let columns = || self.selected.with(statement, <[_]>::to_vec).unwrap_or_default();
        self.selected().any().then(|| Outcome::ResultSet(columns()))
    }

    /// The same for a call of a result set, of its metadata or of a large object.
    pub fn asking(&self, clue: Clue, receiver: Key, first: impl FnOnce() -> Option<Naming>) -> Option<Outcome> {
        let is_by_label = matches!(clue, Clue::Column { has_label: true, .. });
        (is_by_label || self.selected().any() || self.contents.has_any()).then_some(())?;
        let is_new = |query, column| self.starred.find((query, column), |_| ()).is_none();
        match clue {
            Clue::Column { .. } => self.reading(receiver, first()?).map(Outcome::Value),
            Clue::Contents => self.contents.with(receiver, |it| Outcome::Value(it[0])),
            Clue::Describe => {
                let (first, query) = self.star_of(receiver)?;
                Some(Outcome::ResultSet(vec![Column::Starred { first, query }]))
            }
            Clue::Label | Clue::Find => match (self.star_of(receiver)?.1, first()?) {
                (query, asked) if !is_new(query, asked.column) => None,
                (query, Naming { column: Column::At(number), .. }) => Some(Outcome::Label { query, number }),
                (query, Naming { column: label, is_secret }) => Some(Outcome::Number { query, label, is_secret }),
            },
            _ => None,
        }
    }

    /// Takes the result as an object, if it is one, and as the name of a column.
    pub fn returned(&self, outcome: &Outcome, object: Option<Key>, naming: impl FnOnce() -> Option<Naming>) {
        match (outcome, object) {
            (Outcome::Statement { parameters, columns }, Some(object)) => {
                self.parameters.set(object, parameters);
                self.select(object, columns);
            }
            (Outcome::ResultSet(columns), Some(object)) => self.results.set(object, columns),
            (Outcome::Value(reading), Some(object)) => self.contents.set(object, &[*reading]),
            (&Outcome::Label { query, number }, _) => {
                naming().into_iter().for_each(|label| self.starred.put((query, Column::At(number)), label.is_secret));
            }
            (&Outcome::Number { query, label, is_secret }, _) => {
                let columns = naming().into_iter().flat_map(|number| [number.column, label]);
                columns.for_each(|column| self.starred.put((query, column), is_secret));
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn selected(&self) -> Selected {
        Selected(self.ever_selected.load(Relaxed))
    }

    pub fn note_stream(&self) {
        self.ever_selected.fetch_or(Selected::STREAMS, Relaxed);
    }

    /// Whether its column has turned out to be a secret's.
    pub fn is_secret_by_now(&self, reading: Reading) -> bool {
        match reading {
            Reading::Secret => true,
            Reading::Unnamed { query, number } => {
                self.starred.find((query, Column::At(number)), |it| *it) == Some(true)
            }
        }
    }

    pub fn is_secret(&self, statement: Key, number: u32) -> bool {
        self.parameters.with(statement, |numbers| numbers.contains(&number)) == Some(true)
    }

    fn select(&self, statement: Key, columns: &[Column]) {
        let flag = |column: &Column| if column.is_starred() { Selected::STARS } else { Selected::SECRETS };
        self.ever_selected.fetch_or(columns.iter().fold(0, |flags, column| flags | flag(column)), Relaxed);
        self.selected.set(statement, columns);
    }

    fn reading(&self, result_set: Key, Naming { column: read, is_secret }: Naming) -> Option<Reading> {
        let is_listed = |columns: &[Column]| columns.iter().any(|column| column.covers(read));
        if is_secret || self.results.with(result_set, is_listed) == Some(true) {
            return Some(Reading::Secret);
        }
        let Column::At(number) = read else { return None };
        let (_, query) = self.star_of(result_set).filter(|(first, _)| number >= *first)?;
        let known = self.starred.find((query, read), |is_secret| is_secret.then_some(Reading::Secret));
        known.unwrap_or(Some(Reading::Unnamed { query, number }))
    }

    /// The first number and the query. Without identities there may be several queries, and then none is known.
    fn star_of(&self, result_set: Key) -> Option<(u32, u64)> {
        let star =
            |column: &Column| if let Column::Starred { first, query } = *column { Some((first, query)) } else { None };
        let merged = |one: (u32, u64), other: (u32, u64)| (one.0.min(other.0), one.1.wrapping_add(other.1));
        self.results.with(result_set, |columns| columns.iter().filter_map(star).reduce(merged))?
    }
}

type ByObject<T> = Recent<Key, Box<[T]>>;

struct Recent<K, V> {
    entries: Mutex<LruCache<K, V>>,
    /// Most programs have none, and then take no lock.
    has_any: AtomicBool,
}

impl<K: Hash + Eq, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent { entries: Mutex::new(LruCache::unbounded()), has_any: AtomicBool::new(false) }
    }
}

impl<K: Hash + Eq, V> Recent<K, V> {
    fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    fn put(&self, key: K, value: V) {
        self.replace(key, |_| Some(value));
    }

    fn replace(&self, key: K, with: impl FnOnce(Option<V>) -> Option<V>) {
        let mut entries = self.entries.lock();
        if let Some(value) = with(entries.pop(&key)) {
            entries.put(key, value);
            self.has_any.store(true, Relaxed);
        }
        if entries.len() > REMEMBERED {
            entries.pop_lru();
        }
    }

    fn find<R>(&self, key: K, work: impl FnOnce(&V) -> R) -> Option<R> {
        self.has_any().then(|| self.entries.lock().get(&key).map(work))?
    }
}

impl<T: Copy + PartialEq> ByObject<T> {
    /// A pool may use one object for statement after statement. Without identities, all of a class look alike.
    fn set(&self, object @ (_, identity): Key, items: &[T]) {
        if items.is_empty() && !self.has_any() {
            return;
        }
        self.replace(object, |earlier| {
            let earlier = earlier.filter(|_| identity == 0).unwrap_or_default();
            let items: Box<[T]> = earlier.iter().filter(|it| !items.contains(it)).chain(items).copied().collect();
            Some(items).filter(|items| !items.is_empty())
        });
    }

    fn with<R>(&self, object: Key, work: impl FnOnce(&[T]) -> R) -> Option<R> {
        self.find(object, |items| work(items))
    }
}
