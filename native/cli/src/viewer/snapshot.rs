//! One tree as a page that needs no server.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use calltape_query::browse::{self, Content, Detail, Execution, Row};
use calltape_query::questions::screen::Shaping;
use calltape_query::tapes::TapeCallId;
use calltape_query::{Filter, Gaps, Reader, TopCalls};
use serde::Serialize;
use ts_rs::TS;

use super::page::{self, Page};

#[derive(Serialize, TS)]
pub struct Snapshot<'a> {
    #[ts(type = "Row & CallRow")]
    tree: Row,
    /// By id.
    details: BTreeMap<String, Detail<'a>>,
    executions: BTreeMap<String, Execution>,
    /// Those of its tree, also the ones that have no row.
    calls: u64,
    gaps: Gaps,
    untimed: bool,
    main_class: &'a str,
}

/// Writes the first tree that passes the filter, and returns how many calls it shows: none if there is no such tree.
pub fn write(reader: &Reader, filter: &Filter, shaping: &Shaping, rows: usize, mut out: impl Write) -> Result<u64> {
    let Page { script, style } = Page::embedded()?;
    let top = TopCalls::new(reader, filter)?.next().transpose()?;
    let Some(top) = top.map(|top| top.first_call(reader)).transpose()?.flatten() else { return Ok(0) };
    let (tree, mut details) = (browse::folded(reader, &top, filter, shaping, rows)?, BTreeMap::new());
    let mut waiting: Vec<&Row> = vec![&tree];
    while let Some(row) = waiting.pop() {
        waiting.extend(row.children.iter().flatten());
        if let Content::Call(call) = &row.content {
            let id = call.id.parse::<TapeCallId>().map_err(anyhow::Error::msg)?.call;
            details.insert(call.id.clone(), Detail::bare(reader, &reader.seen(id)?)?);
        }
    }
    let (calls, process) = (details.len() as u64, &reader.definitions().process);
    let executions = match details.values().any(|detail| detail.may_run_sql) {
        true => Execution::all(reader, top.id, |id| details.contains_key(id))?,
        false => BTreeMap::new(),
    };
    let data = Snapshot {
        tree,
        executions,
        details,
        calls: top.calls,
        gaps: Gaps::of_trees(reader, &Filter { call: Some(top.id), ..Filter::default() })?,
        untimed: process.untimed,
        main_class: &process.main_class,
    };

    // Within a script element only these can end it or change how it is read.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    let script = script.replace("</script", "<\\/script").replace("<!--", "\\x3c!--");
    let (nonce, policy) = (page::random_token()?, page::POLICY);
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}; script-src 'nonce-{nonce}'; \
         style-src 'nonce-{nonce}'\"><style nonce=\"{nonce}\">{style}</style>"
    );
    let body = format!(
        "<script type=\"application/json\" id=\"snapshot\">{data}</script><script nonce=\"{nonce}\">{script}</script>"
    );
    out.write_all(page::document(&head, &body).as_bytes())?;
    out.flush()?;
    Ok(calls)
}
