//! Tells what an answer could not see: after it on stderr, and in the last line of its JSON.

use std::io;

use calltape_query::Gaps;
use calltape_query::gaps::Kind;
use calltape_query::text::plural;

use super::output::Output;
use super::unread;

const MAX_LINES: usize = 5;

/// For the end of a command. It gives the lines for a person.
pub fn conclude(out: &mut Output, is_json: bool) -> (Vec<String>, io::Result<()>) {
    let mut gaps = std::mem::take(&mut out.gaps);
    let mut lines: Vec<_> = gaps.list().into_iter().map(|gap| gap.text).collect();
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES - 1).len() as u64;
        lines.push(format!("and {}; --json lists all", plural(more, "more gap")));
    }
    // These have had their lines.
    unread::reasons().into_iter().for_each(|reason| gaps.merge(Gaps::of(Kind::Unread, reason)));
    (lines, if is_json && !gaps.is_empty() { out.extend_last_json("gaps", &gaps) } else { Ok(()) })
}
