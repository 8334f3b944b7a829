//! Puts tapes in the order of time, and those whose JVMs ran at the same time together.

use std::io;
use std::ops::Range;
use std::path::Path;

use calltape_format::{OpenError, Tape};

use crate::tree::events::latest_ns;

/// The tapes of a group are open at once.
const MAX_GROUP: usize = 64;
/// For the next group's first tape, what opening a tape takes meanwhile, and the temporary file of large indices.
const SPARE_HANDLES: usize = 5;
/// A client and its server may be on machines whose clocks differ.
const CLOCK_SLACK_NS: i64 = 60_000_000_000;

struct Life {
    unix_ns: Range<i64>,
    has_requests: bool,
}

/// Gives indices of `paths`. A tape that cannot be read comes first, and alone.
pub(super) fn in_time<'a>(
    paths: impl Iterator<Item = &'a Path>,
    on_unreadable: impl Fn(&Path, OpenError),
    warn: fn(&str),
) -> Vec<Vec<usize>> {
    let life_of = |path| {
        life(path).unwrap_or_else(|error| {
            on_unreadable(path, error);
            Life { unix_ns: i64::MIN..i64::MIN, has_requests: false }
        })
    };
    let mut lives: Vec<_> = paths.map(life_of).zip(0..).collect();
    lives.sort_by_key(|(life, _)| life.unix_ns.start);
    let room = free_handles(MAX_GROUP + SPARE_HANDLES).saturating_sub(SPARE_HANDLES).max(1);
    let (mut groups, mut end) = (Vec::<Vec<usize>>::new(), i64::MIN);
    // Until when a tape of an earlier group, and one of any so far, may be a side of a request.
    let (mut parted_end, mut requests_end, mut loses_links) = (i64::MIN, i64::MIN, false);
    for (Life { unix_ns, has_requests }, index) in lives {
        match groups.last_mut().filter(|group| unix_ns.start < end && group.len() < room) {
            Some(group) => group.push(index),
            None => {
                groups.push(vec![index]);
                parted_end = requests_end;
            }
        }
        end = end.max(unix_ns.end);
        if has_requests {
            loses_links |= unix_ns.start < parted_end;
            requests_end = requests_end.max(unix_ns.end);
        }
    }
    if loses_links {
        let remedy = if room < MAX_GROUP { "raise ulimit -n" } else { "name fewer tapes" };
        warn(&format!("requests are followed among only {room} of the tapes at once; {remedy}"));
    }
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups
}

/// Counts by trying, since the process may have inherited any number of open files.
fn free_handles(most: usize) -> usize {
    let Ok((end, _)) = io::pipe() else { return 0 };
    let copies: Vec<_> = (1..most).map_while(|_| end.try_clone().ok()).collect();
    1 + copies.len()
}

fn life(path: &Path) -> Result<Life, OpenError> {
    let tape = Tape::open_trusting(path)?;
    let (start, has_requests) = (tape.definitions().process.started_unix_ns, !tape.definitions().requests.is_empty());
    let end = start.saturating_add_unsigned(latest_ns(&tape)?);
    Ok(Life { unix_ns: start..end.saturating_add(if has_requests { CLOCK_SLACK_NS } else { 1 }), has_requests })
}
