//! Objects whose entries in a table cannot be told apart. One of them may be for something that was called off unseen,
//! so each later match might be wrong.

use calltape_jvm::Env;

use super::weak_table::{Key, WeakTable};

#[derive(Default)]
pub struct Doubts(WeakTable<()>);

impl Doubts {
    /// Takes the key's entries out of the table if it has, or ever had, two at once.
    pub fn settle<T: Clone>(&self, env: Env<'_>, table: &WeakTable<T>, key: Key<'_>) {
        if self.0.is_empty() || self.0.oldest(env, key).is_none() {
            if table.oldest(env, key).map(|it| it.0) == table.newest(env, key).map(|it| it.0) {
                return;
            }
            self.0.insert(env, key, ());
        }
        while let Some((ticket, _)) = table.oldest(env, key) {
            table.remove(env, ticket);
        }
    }

    pub fn clear(&self, env: Env<'_>) {
        self.0.clear(env);
    }
}
