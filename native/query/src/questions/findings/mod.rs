//! What looks wrong in a run though nothing need have failed. Each file finds one kind, within `summary`'s pass.

mod changed_meanwhile;
mod finding;
mod guards;
mod races;
mod repeated_sql;
mod squares;

use std::io;

use calltape_format::chunk::Counted;
use changed_meanwhile::ChangedMeanwhile;
use finding::Found;
pub(crate) use finding::firsts_of_kinds_first;
pub use finding::{Finding, FindingKind};
use races::Races;
use repeated_sql::RepeatedSql;
use squares::Squares;

use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Reader, Rows};

pub(crate) struct Findings<'a> {
    reader: &'a Reader,
    sql: RepeatedSql<'a>,
    squares: Squares<'a>,
    races: Races<'a>,
    changes: ChangedMeanwhile<'a>,
}

impl<'a> Findings<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope) -> Self {
        let (sql, squares) = (RepeatedSql::new(reader), Squares::new(reader, scope));
        Findings {
            reader,
            sql,
            squares,
            races: Races::new(reader, scope),
            changes: ChangedMeanwhile::new(reader, scope),
        }
    }

    pub fn into_rows(self, limit: usize) -> io::Result<Rows<Finding>> {
        let mut found = Found::default();
        self.races.finish(&mut found)?;
        self.changes.finish(&mut found)?;
        self.sql.finish(&mut found);
        self.squares.finish(&mut found)?;
        found.into_rows(self.reader, limit)
    }
}

impl Visitor for Findings<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.sql.enter(track, at);
        self.squares.enter(track, at);
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        self.sql.exit(track, exit);
        self.squares.exit(track, exit);
        exit.thrown.iter().for_each(|thrown| self.changes.see(track, thrown));
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        match caught {
            Some(caught) => self.changes.see(track, caught),
            None => self.races.mark(track, at, None),
        }
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        self.squares.counted(track, at, of);
    }

    fn resume(&mut self, track: &Track) {
        self.squares.resume(track);
        self.changes.see_thread(track);
    }

    fn pause(&mut self, track: &Track) {
        self.squares.pause(track);
    }
}
