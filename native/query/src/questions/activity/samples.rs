//! A CPU profile from execution samples, over any number of tapes. Unlike calls, they cover code that is not woven.

use std::cmp::Reverse;
use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::ActivityFilter;
use crate::gaps::Needs;
use crate::questions::stats::{Grouping, Order};
use crate::tree::definitions::landmark::is_own;
use crate::tree::selection::Scope;
use crate::{Filter, Gaps, Reader};

#[derive(Clone, Default, Serialize)]
pub struct SampleRow {
    pub name: String,
    pub own: bool,
    /// In which it was running.
    pub self_samples: u64,
    /// In which it was on the stack.
    pub total_samples: u64,
    /// All that pass the filter.
    pub of_samples: u64,
}

#[derive(Default)]
pub struct Samples {
    grouping: Grouping,
    /// Each with the number of the last sample that it was in.
    rows: FxHashMap<String, (SampleRow, u64)>,
    count: u64,
    /// Whether or not the filter let them through.
    pub has_any: bool,
    /// The JDK's recorder ran.
    pub has_activity: bool,
}

impl Samples {
    pub fn new(grouping: Grouping) -> Self {
        Samples { grouping, ..Samples::default() }
    }

    pub fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<Gaps> {
        let (scope, methods) = (Scope::new(reader, filter)?, reader.definitions().methods.values());
        let own: FxHashSet<_> = methods.filter(|method| is_own(method)).map(|method| &method.class).collect();
        let activity_filter = ActivityFilter::new(reader, &scope)?;
        for activity in reader.tape.activity_during(i64::MIN..=i64::MAX) {
            let sample = activity?;
            let is_sample = sample.name == "jdk.ExecutionSample" && !sample.frames.is_empty();
            (self.has_any, self.has_activity) = (self.has_any || is_sample, true);
            if !is_sample || !activity_filter.admits(&sample) {
                continue;
            }
            self.count += 1;
            for (depth, frame) in sample.frames.iter().enumerate() {
                let (row, last) = self.rows.entry(self.grouping.name_of(&frame.class, &frame.method)).or_default();
                row.own |= own.contains(&frame.class);
                row.self_samples += u64::from(depth == 0);
                row.total_samples += u64::from(std::mem::replace(last, self.count) != self.count);
            }
        }
        Gaps::of_top_calls_needing(reader, filter, Needs { periods: true, ..Needs::SUBTREES })
    }

    /// The greatest first: by total samples if that is the order, and else by self samples.
    pub fn into_rows(self, order: Order) -> Vec<SampleRow> {
        let rows = self.rows.into_iter().map(|(name, (row, _))| SampleRow { name, of_samples: self.count, ..row });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_cached_key(|row| {
            let first = if order == Order::TotalTime { row.total_samples } else { row.self_samples };
            (Reverse((first, row.total_samples)), row.name.clone())
        });
        rows
    }
}
