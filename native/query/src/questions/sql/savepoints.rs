//! Which of a transaction's executions a rollback to a savepoint undoes.

use std::collections::VecDeque;

use super::Statement;
use crate::questions::jdbc::Savepoint;

/// A rollback to an older one is like one to a savepoint that the tape lacks.
const MAX_SAVEPOINTS: usize = 32;

/// The oldest first.
#[derive(Default)]
pub(super) struct Savepoints(VecDeque<(Savepoint, Vec<Progress>)>);

/// How far one statement had come.
#[derive(Clone, Copy, Default)]
struct Progress {
    standing: u64,
    listed: usize,
}

impl Savepoints {
    pub fn set(&mut self, savepoint: &Savepoint, statements: &[Statement]) {
        if self.0.len() == MAX_SAVEPOINTS {
            self.0.pop_front();
        }
        let progress =
            statements.iter().map(|it| Progress { standing: it.count - it.undone, listed: it.executions.len() });
        self.0.push_back((savepoint.clone(), progress.collect()));
    }

    pub fn release(&mut self, savepoint: &Savepoint) {
        self.position(savepoint).into_iter().for_each(|index| self.0.truncate(index));
    }

    /// Returns false if the savepoint is not known.
    pub fn roll_back(&mut self, savepoint: &Savepoint, statements: &mut [Statement]) -> bool {
        let Some(index) = self.position(savepoint) else { return false };
        self.0.truncate(index + 1);
        let progress = self.0[index].1.iter().copied().chain(std::iter::repeat(Progress::default()));
        for (statement, then) in statements.iter_mut().zip(progress) {
            statement.undone = statement.count - then.standing;
            statement.executions[then.listed..].iter_mut().for_each(|executed| executed.undone = true);
        }
        true
    }

    fn position(&self, wanted: &Savepoint) -> Option<usize> {
        self.0.iter().rposition(|(known, _)| {
            let names = known.name.as_ref().zip(wanted.name.as_ref());
            wanted.object.is_some() && known.object == wanted.object
                || names.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        })
    }
}
