//! What the budget has cut before a failed test, and so outside its tree. That recording may not be on the tape at all.

use calltape_format::definition::Span;

use super::{Gap, Gaps, Kind};
use crate::Reader;
use crate::text::{plural, printable};
use crate::tree::selection::Scope;

impl Gaps {
    /// For a question that is to explain the failures in its scope.
    pub(crate) fn add_cut_set_ups(&mut self, reader: &Reader, scope: &Scope) {
        let is_meant = |span: &&Span| {
            !span.cut_set_ups.is_empty()
                && scope.filter.method.is_none()
                && scope.has_recording(span.call_id().recording)
                && scope.tops.as_ref().is_none_or(|tops| tops.contains(&span.call_id()))
        };
        let mut failures = reader.definitions().spans.values().filter(is_meant);
        let Some(first) = failures.next() else { return };
        let others = match failures.count() as u64 {
            0 => String::new(),
            more => format!(" (likewise for {})", plural(more, "more failure")),
        };
        let text = format!(
            "{} may rely on set-up that ran before it and was cut by the budget, such as {}{others}; its rerun or \
             budget=none records all",
            reader.id(first.call_id()),
            printable(&first.cut_set_ups.join(", ")),
        );
        self.insert("cut set-up".to_owned(), Gap { kind: Kind::Loss, text, name: None });
    }
}
