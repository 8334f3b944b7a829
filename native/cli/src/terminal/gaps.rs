//! Tells what an answer could not see: after it on stderr, and in the last line of its JSON.

use std::io;

use calltape_query::Gaps;
use calltape_query::gaps::Kind;
use calltape_query::text::plural;
use unicode_width::UnicodeWidthStr;

use super::next::is_for_assistant;
use super::output::Output;
use super::unread;

const MAX_LINES: usize = 5;

/// How many rows of the screen they will take.
pub fn rows(out: &Output) -> usize {
    lines(&out.gaps)
        .iter()
        .map(|line| ("calltape: ".len() + line.width()).div_ceil(out.width.unwrap_or(usize::MAX)))
        .sum()
}

fn lines(gaps: &Gaps) -> Vec<String> {
    let mut lines: Vec<_> = gaps.list().into_iter().map(|gap| gap.text).collect();
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES - 1).len() as u64;
        let way = if is_for_assistant() { "info {} has more" } else { "--json lists all" };
        lines.push(format!("and {}; {way}", plural(more, "more gap")));
    }
    lines
}

/// For the end of a command. It gives the lines for a person.
pub fn conclude(out: &mut Output, is_json: bool) -> (Vec<String>, io::Result<()>) {
    let mut gaps = std::mem::take(&mut out.gaps);
    let lines = lines(&gaps);
    // These have had their lines.
    unread::reasons().into_iter().for_each(|reason| gaps.merge(Gaps::of(Kind::Unread, reason)));
    (lines, if is_json && !gaps.is_empty() { out.extend_last_json("gaps", &gaps) } else { Ok(()) })
}
