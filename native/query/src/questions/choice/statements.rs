//! Executions of SQL, counted as [`crate::questions::sql`] counts them.

use std::io;

use serde::Serialize;

use super::{Choice, Moment, Tally};
use crate::gaps::Kind;
use crate::questions::sql::{Executed, each_execution};
use crate::text::{excerpt, plural};
use crate::{Filter, Gaps, Reader};

/// Letter case and the amount of white space do not matter.
pub struct SqlText {
    typed: String,
    is_whole: bool,
}

#[derive(Serialize)]
pub struct ChosenStatement<'a> {
    #[serde(flatten)]
    executed: Executed,
    /// Nothing if the tape lacks it.
    pub sql: Option<&'a str>,
    caller: Option<String>,
    moment: Moment,
}

impl SqlText {
    pub fn new(typed: &str, is_whole: bool) -> Self {
        SqlText { typed: typed.to_owned(), is_whole }
    }

    /// Nothing if the part of the text that the tape lacks would decide.
    fn fits(&self, sql: Option<&str>) -> Option<bool> {
        let (sql, wanted) = (plain(sql?), plain(&self.typed));
        match (sql.strip_suffix('…'), self.is_whole) {
            (Some(start), true) => (!wanted.starts_with(start.trim_end())).then_some(false),
            (Some(start), false) => start.contains(&wanted).then_some(true),
            (None, true) => Some(sql == wanted),
            (None, false) => Some(sql.contains(&wanted)),
        }
    }
}

fn plain(sql: &str) -> String {
    sql.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Visits those under the choice's top that fit all the texts, in no set order.
pub fn statements(
    reader: &Reader,
    choice: &Choice,
    texts: &[SqlText],
    mut visit: impl FnMut(ChosenStatement<'_>) -> io::Result<()>,
) -> io::Result<Tally> {
    let (tally, filter) = (choice.each(reader, |_, _| Ok(()))?, Filter { call: choice.top, ..Filter::default() });
    let (mut count, mut undecided) = (0, 0);
    let mut gaps = each_execution(reader, &filter, &mut |call, executed, sql, caller| {
        let verdicts: Vec<_> = texts.iter().map(|text| text.fits(sql)).collect();
        if verdicts.iter().all(|&it| it == Some(true)) {
            count += 1;
            return visit(ChosenStatement { executed, sql, caller, moment: Moment::of_entry(&reader.seen(call)?) });
        }
        undecided += u64::from(!verdicts.contains(&Some(false)));
        Ok(())
    })?;
    if let Some(SqlText { typed, .. }) = texts.first().filter(|_| undecided > 0) {
        let statements = plural(undecided, "statement");
        let text = format!("the tape lacks the text of {statements}, or its end, which may fit {}", excerpt(typed));
        gaps.merge(Gaps::of(Kind::Cut, text));
    }
    Ok(tally.of_deeds(count, gaps))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_text_decides_only_what_its_start_can() {
        let fits = |typed, is_whole, sql| SqlText::new(typed, is_whole).fits(sql);
        assert_eq!(fits("select a\n  FROM b", true, Some("SELECT a from b ")), Some(true));
        assert_eq!(fits("from b", true, Some("select a from b")), Some(false));
        assert_eq!(fits("from b", false, Some("select a from b where…")), Some(true));
        assert_eq!(fits("from c", false, Some("select a from b where…")), None);
        assert_eq!(fits("select a from c", true, Some("select a from b where…")), Some(false));
        assert_eq!(fits("select a from b", true, Some("select a …")), None);
        assert_eq!(fits("from b", false, None), None);
    }
}
