//! The latest texts from columns that only a `*` has selected. A program may ask for a column's name after its value.

use std::collections::VecDeque;

use calltape_jvm::{Env, Object, Weak};
use calltape_secrets::Reading;
use parking_lot::Mutex;

const KEPT: usize = 32;

#[derive(Default)]
pub struct UnnamedTexts(Mutex<VecDeque<(Reading, Weak)>>);

impl UnnamedTexts {
    pub fn add(&self, env: Env<'_>, reading: Reading, text: Object<'_>) {
        let mut texts = self.0.lock();
        texts.extend(Weak::to(env, text).map(|weak| (reading, weak)));
        if texts.len() > KEPT {
            texts.pop_front().into_iter().for_each(|(_, oldest)| oldest.delete(env));
        }
    }

    /// Those that are still alive.
    pub fn take<'a>(&self, env: Env<'a>, is_wanted: impl Fn(Reading) -> bool) -> Vec<Object<'a>> {
        let mut texts = self.0.lock();
        let (wanted, others): (VecDeque<_>, _) = texts.drain(..).partition(|(reading, _)| is_wanted(*reading));
        *texts = others;
        let alive = wanted.iter().filter_map(|(_, weak)| weak.get(env)).collect();
        wanted.into_iter().for_each(|(_, weak)| weak.delete(env));
        alive
    }
}
