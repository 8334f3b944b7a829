//! What the answers to all questions are made of.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use calltape_format::CallId;
use serde::Serialize;
use ts_rs::TS;
use unicode_width::UnicodeWidthStr;

use crate::render::{CallText, shorter_rows};
use crate::text::{cut_to, printable, simple_name};
use crate::{Call, Gaps, Reader, Weight, span};

/// The first rows of an answer, and how many it has in all.
#[derive(Serialize, TS)]
pub struct Rows<T> {
    pub rows: Vec<T>,
    pub total: u64,
}

/// What a question gives: its first rows, how many there are, and what it could not see.
#[derive(Serialize, TS)]
pub struct Answer<T> {
    pub rows: Vec<T>,
    pub total: u64,
    pub gaps: Gaps,
}

impl<T> Rows<T> {
    pub fn with(self, gaps: Gaps) -> Answer<T> {
        Answer { rows: self.rows, total: self.total, gaps }
    }

    pub(crate) fn append(&mut self, Rows { rows, total }: Self) {
        self.rows.extend(rows);
        self.total += total;
    }

    /// Keeps the first `limit` of both, in the order of this key.
    pub(crate) fn merge<K: Ord>(&mut self, other: Self, limit: usize, key: impl Fn(&T) -> K) {
        self.total += other.total;
        keep_first(&mut self.rows, other.rows, limit, key);
    }
}

pub(crate) fn keep_first<T, K: Ord>(rows: &mut Vec<T>, others: Vec<T>, limit: usize, key: impl Fn(&T) -> K) {
    rows.extend(others);
    rows.sort_by_key(key);
    rows.truncate(limit);
}

impl<T> Default for Answer<T> {
    fn default() -> Self {
        Answer { rows: Vec::new(), total: 0, gaps: Gaps::default() }
    }
}

impl<T> Answer<T> {
    /// The first `limit` of all rows.
    pub fn of(mut rows: Vec<T>, limit: usize, gaps: Gaps) -> Self {
        let total = rows.len() as u64;
        rows.truncate(limit);
        Answer { rows, total, gaps }
    }

    /// Takes in that of another tape.
    pub fn append(&mut self, Answer { rows, total, gaps }: Self) {
        self.rows.extend(rows);
        self.total += total;
        self.gaps.merge(gaps);
    }
}

/// A call, as a row of an answer names it.
#[derive(Clone, Serialize, TS)]
pub struct CallBrief {
    pub id: String,
    pub class: String,
    pub method: String,
    pub own: bool,
    /// As a row of a tree has it.
    pub text: String,
    pub thread: String,
    /// The label of the test or block that its recording stands for.
    pub test: Option<String>,
    pub start_ns: u64,
    pub duration_ns: u64,
    pub calls: u64,
    /// It was past the budget: its arguments are missing, and it began earlier.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub late: bool,
    /// Among several tapes: RFC 3339, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub started: Option<String>,
    #[serde(skip)]
    pub unix_ns: i64,
    #[serde(skip)]
    label: Option<String>,
    /// `text` in ever fewer characters.
    #[serde(skip)]
    shorter: Vec<String>,
}

impl CallBrief {
    /// Such as `Cart.add`; for the call that stands for a test or a request, its label.
    pub fn name(&self) -> String {
        self.label.clone().unwrap_or_else(|| format!("{}.{}", simple_name(&self.class), printable(&self.method)))
    }

    /// Its row in so many columns, if there is a limit.
    pub fn text_within(&self, width: Option<usize>) -> Cow<'_, str> {
        let (width, mut texts) = (width.unwrap_or(usize::MAX), std::iter::once(&self.text).chain(&self.shorter));
        cut_to(texts.find(|text| text.width() <= width).or(self.shorter.last()).unwrap_or(&self.text), width)
    }

    pub fn of(reader: &Reader, call: &Call) -> io::Result<Self> {
        let (definitions, method) = (reader.definitions(), call.method(reader.definitions()));
        let Weight { duration_ns, calls, .. } = reader.weight(call)?;
        Ok(CallBrief {
            id: reader.id(call.id),
            class: method.class.clone(),
            method: method.name.clone(),
            own: method.own,
            text: CallText::of(call, definitions).to_string(),
            thread: reader.thread_of(call)?.to_string(),
            test: call.span(definitions).or(reader.span_around(call.id)).map(span::label),
            start_ns: call.start_ns,
            duration_ns,
            calls,
            late: call.is_late(),
            started: reader.started(call),
            unix_ns: call.recording.unix_ns(call.start_ns),
            label: call.label(definitions),
            shorter: shorter_rows(call, definitions),
        })
    }

    pub(crate) fn seen(reader: &Reader, id: CallId) -> io::Result<Self> {
        Self::of(reader, &reader.seen(id)?)
    }
}

/// Keeps the items with the least keys, and counts all. Among equal keys the earlier offer wins.
pub(crate) struct Least<K, T> {
    kept: BTreeMap<(K, u64), T>,
    limit: usize,
    total: u64,
}

impl<K: Ord, T> Least<K, T> {
    pub fn new(limit: usize) -> Self {
        Least { kept: BTreeMap::new(), limit, total: 0 }
    }

    /// Makes the item only if it is kept, at least for now.
    pub fn offer(&mut self, key: K, item: impl FnOnce() -> T) {
        self.total += 1;
        if self.kept.len() >= self.limit {
            if self.kept.last_key_value().is_none_or(|((last, _), _)| *last <= key) {
                return;
            }
            self.kept.pop_last();
        }
        self.kept.insert((key, self.total), item());
    }

    pub fn into_rows<U>(self, finish: impl FnMut(T) -> io::Result<U>) -> io::Result<Rows<U>> {
        Ok(Rows { rows: self.kept.into_values().map(finish).collect::<io::Result<_>>()?, total: self.total })
    }
}
