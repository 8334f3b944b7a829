//! One throw, with those of its causes and of its wrappers.

use std::io;

use calltape_format::CallId;
use serde::Serialize;
use ts_rs::TS;

use super::tracker::{Sought, ThrowTracker};
use super::{ExceptionRow, Fate};
use crate::tree::scan::scan;
use crate::tree::selection::Scope;
use crate::{Filter, Reader, Rows};

/// Only objects that are thrown again and again come to more.
const MAX_THROWS: usize = 1000;

#[derive(Serialize, TS)]
pub struct Throws {
    exception: ExceptionRow,
    /// The nearest first. One has no row if it was not thrown in that tree, or if it is not known which throw is meant.
    causes: Vec<Option<ExceptionRow>>,
    /// If code that is not recorded has wrapped it, as a future does: the one that went on in its place.
    wrapper: Option<ExceptionRow>,
}

impl Throws {
    /// Takes the keys of an exception that a call threw or caught, and of its causes.
    pub(crate) fn of(reader: &Reader, call: CallId, keys: &[u64]) -> io::Result<Option<Self>> {
        let Some((&key, cause_keys)) = keys.split_first() else { return Ok(None) };
        let scope = Scope::new(reader, &Filter { call: Some(call), ..Filter::default() })?;
        let mut tracker = ThrowTracker::new(reader, &scope, false, MAX_THROWS);
        tracker.sought = Some(Sought { call, exception: key, causes: cause_keys });
        scan(reader, &scope, None, &mut tracker)?;
        let Rows { mut rows, total } = tracker.into_rows()?;
        let is_whole = rows.len() as u64 == total;
        rows.sort_by_key(|row| row.origin.start_ns);
        let Some(exception) = rows.iter().rposition(|row| row.key == key).map(|it| rows.remove(it)) else {
            return Ok(None);
        };
        rows.retain(|_| is_whole);

        let mut causes = Vec::<Option<ExceptionRow>>::new();
        for &key in cause_keys {
            let around = causes.last().map_or(Some(&exception), Option::as_ref).map(|row| &row.exception.name);
            let is_within =
                |row: &ExceptionRow| row.key == key && around.is_some() && row.wrapped_in.as_ref() == around;
            causes.push(take_only(&mut rows, |row| row.key == key).or_else(|| take_only(&mut rows, is_within)));
        }
        let mut wrapper = None;
        while let ExceptionRow { fate: Fate::Wrapped, caught_at: None, wrapped_in: Some(name), .. } =
            wrapper.as_ref().unwrap_or(&exception)
            && let Some(next) = take_only(&mut rows, |row| row.exception.name == *name)
        {
            wrapper = Some(next);
        }
        Ok(Some(Throws { exception, causes, wrapper }))
    }
}

fn take_only(rows: &mut Vec<ExceptionRow>, is_it: impl Fn(&ExceptionRow) -> bool) -> Option<ExceptionRow> {
    let first = rows.iter().position(&is_it)?;
    (rows.iter().rposition(&is_it) == Some(first)).then(|| rows.remove(first))
}
