//! The statements that have a parameter for the column of a secret or that select one, and the result sets of those.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use lru::LruCache;
use parking_lot::Mutex;

use crate::Column;

const REMEMBERED: usize = 10_000;

/// An object's type and identity.
type Key = (u32, u32);

#[derive(Default)]
pub struct Statements {
    /// By their numbers.
    parameters: ByObject<u32>,
    selected: ByObject<Column>,
    /// Apart from the statements, which many short-lived result sets would push out.
    results: ByObject<Column>,
}

/// What is to be known of the object that a call returns.
pub enum Outcome {
    Statement { parameters: Vec<u32>, columns: Vec<Column> },
    ResultSet(Vec<Column>),
}

impl Statements {
    /// Nothing if there is nothing to learn of the statement, nor to forget.
    pub fn preparing(&self, parameters: Vec<u32>, columns: Vec<Column>) -> Option<Outcome> {
        let matters = !parameters.is_empty() || !columns.is_empty() || self.parameters.has_any() || self.select_any();
        matters.then_some(Outcome::Statement { parameters, columns })
    }

    /// The same for a result set. It takes the columns of the call's own SQL, if that has any.
    pub fn executing(&self, statement: Key, columns: Option<&[Column]>) -> Option<Outcome> {
        columns.into_iter().for_each(|columns| self.selected.set(statement, columns));
        self.select_any().then(|| Outcome::ResultSet(self.selected.with(statement, <[_]>::to_vec).unwrap_or_default()))
    }

    pub fn returned(&self, object: Key, outcome: &Outcome) {
        match outcome {
            Outcome::Statement { parameters, columns } => {
                self.parameters.set(object, parameters);
                self.selected.set(object, columns);
            }
            Outcome::ResultSet(columns) => self.results.set(object, columns),
        }
    }

    /// Whether any has selected a secret so far.
    pub fn select_any(&self) -> bool {
        self.selected.has_any()
    }

    pub fn is_secret(&self, statement: Key, number: u32) -> bool {
        self.parameters.with(statement, |numbers| numbers.contains(&number)) == Some(true)
    }

    pub fn is_secret_column(&self, result_set: Key, read: Column) -> bool {
        self.results.with(result_set, |columns| columns.iter().any(|column| column.covers(read))) == Some(true)
    }
}

struct ByObject<T> {
    lists: Mutex<LruCache<Key, Box<[T]>>>,
    /// Most programs have none, and then take no lock.
    has_any: AtomicBool,
}

impl<T> Default for ByObject<T> {
    fn default() -> Self {
        ByObject { lists: Mutex::new(LruCache::unbounded()), has_any: AtomicBool::new(false) }
    }
}

impl<T: Copy + PartialEq> ByObject<T> {
    fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    /// A pool may use one object for statement after statement. Without identities, all of a class look alike.
    fn set(&self, object @ (_, identity): Key, items: &[T]) {
        if items.is_empty() && !self.has_any() {
            return;
        }
        let mut lists = self.lists.lock();
        let earlier = lists.pop(&object).filter(|_| identity == 0).unwrap_or_default();
        let items: Box<[T]> = earlier.iter().filter(|it| !items.contains(it)).chain(items).copied().collect();
        if !items.is_empty() {
            lists.put(object, items);
            self.has_any.store(true, Relaxed);
        }
        if lists.len() > REMEMBERED {
            lists.pop_lru();
        }
    }

    fn with<R>(&self, object: Key, work: impl FnOnce(&[T]) -> R) -> Option<R> {
        self.has_any().then(|| self.lists.lock().get(&object).map(|items| work(items)))?
    }
}
