//! Puts tapes in the order of time, and those whose JVMs ran at the same time together.

use std::ops::Range;
use std::path::Path;

use calltape_format::Tape;
use calltape_query::tail::latest_ns;

/// The tapes of a group are open at once.
const MAX_GROUP: usize = 64;
/// A client and its server may be on machines whose clocks differ.
const CLOCK_SLACK_NS: i64 = 60_000_000_000;

/// Gives indices of `paths`. A tape that cannot be read comes first, and alone.
pub fn in_time<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<Vec<usize>> {
    let mut lives: Vec<_> = paths.map(|path| life(path).unwrap_or(i64::MIN..i64::MIN)).zip(0..).collect();
    lives.sort_by_key(|(life, _)| life.start);
    let (mut groups, mut end) = (Vec::<Vec<usize>>::new(), i64::MIN);
    for (life, index) in lives {
        match groups.last_mut().filter(|group| life.start < end && group.len() < MAX_GROUP) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
        end = end.max(life.end);
    }
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups
}

/// In nanoseconds since 1970.
fn life(path: &Path) -> Option<Range<i64>> {
    let tape = Tape::open_trusting(path).ok()?;
    let (start, requests) = (tape.definitions().process.started_unix_ns, &tape.definitions().requests);
    let end = start.saturating_add_unsigned(latest_ns(&tape).ok()?);
    Some(start..end.saturating_add(if requests.is_empty() { 1 } else { CLOCK_SLACK_NS }))
}
