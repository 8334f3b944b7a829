//! The reader finds calls from directories. These tests compare it with a plain stack of calls.

use std::rc::Rc;

use calltape_format::event::Code;
use calltape_format::testing::TapeBuilder;
use calltape_format::{RecordingId, Tape};
use calltape_query::questions::diff;
use calltape_query::questions::find::{Search, find};
use calltape_query::questions::fold::{Folded, Folder, Folding};
use calltape_query::questions::overview::{Content, overview};
use calltape_query::questions::stats::{Order, Profile};
use calltape_query::{Filter, Item, Outcome, Reader, Recording, TopCalls, Walk};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug, PartialEq)]
struct Expected {
    number: u64,
    parent: Option<u64>,
    calls: u64,
    is_finished: bool,
}

/// Each step enters a call or leaves one, and may end a chunk. Another recording's events lie in between.
fn build(steps: &[(bool, bool)]) -> (Reader, Rc<Recording>, Vec<Expected>) {
    let (mut builder, mut calls, mut open) = (TapeBuilder::default(), Vec::<Expected>::new(), Vec::<u64>::new());
    for (time_ns, &(enters, ends_chunk)) in (0..).zip([&(true, false)].into_iter().chain(steps)) {
        if enters {
            open.iter().for_each(|&number| calls[number as usize - 1].calls += 1);
            calls.push(Expected {
                number: calls.len() as u64 + 1,
                parent: open.last().copied(),
                calls: 1,
                is_finished: false,
            });
            open.push(calls.len() as u64);
            builder.event(2, Code::ENTER, 1, time_ns, &[]).event(1, Code::ENTER, 1, time_ns, &[]);
        } else {
            calls[open.pop().unwrap() as usize - 1].is_finished = true;
            builder.event(2, Code::RETURN, 0, time_ns, &[]);
        }
        if ends_chunk {
            builder.flush();
        }
        if open.is_empty() {
            break;
        }
    }
    let reader = Reader::new(Tape::from_bytes(builder.close()).unwrap());
    let recording = reader.recording(RecordingId(2)).unwrap().unwrap();
    (reader, recording, calls)
}

fn walk(reader: &Reader, recording: &Rc<Recording>) -> Vec<Expected> {
    let calls = Walk::of(reader, recording, usize::MAX).map(Result::unwrap).filter_map(|row| match row.item {
        Item::Call(call) => Some(Expected {
            number: call.id.number,
            parent: row.parent.map(|parent| parent.number),
            calls: call.calls,
            is_finished: !matches!(call.outcome(), Outcome::Unfinished),
        }),
        Item::Mark(_) => None,
    });
    calls.collect()
}

fn steps() -> impl Strategy<Value = Vec<(bool, bool)>> {
    proptest::collection::vec((proptest::bool::weighted(0.55), proptest::bool::weighted(0.2)), 0..200)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn walks_and_look_ups_agree_with_a_stack(steps in steps()) {
        let (reader, recording, expected) = build(&steps);
        prop_assert_eq!(&walk(&reader, &recording), &expected);
        for model in &expected {
            let call = reader.call(&recording, model.number).unwrap().unwrap();
            let ancestors = reader.ancestors(&call).unwrap();
            let parents = std::iter::successors(model.parent, |&number| expected[number as usize - 1].parent);
            prop_assert_eq!(call.calls, model.calls);
            prop_assert!(ancestors.iter().rev().map(|ancestor| ancestor.id.number).eq(parents));
        }
        prop_assert!(reader.call(&recording, expected.len() as u64 + 1).unwrap().is_none());
    }

    #[test]
    fn an_overview_fits_its_rows_and_is_whole_if_they_suffice(steps in steps(), rows in 1..120usize) {
        let (reader, recording, expected) = build(&steps);
        let top = reader.call(&recording, 1).unwrap().unwrap();
        let overview = overview(&reader, top, rows, |_, _| Ok(())).unwrap();
        let shown = overview.lines.iter().filter(|line| matches!(line.content, Content::Item(()))).count();
        prop_assert!(overview.lines.len() <= rows);
        prop_assert_eq!(overview.is_whole, shown == expected.len());
        prop_assert_eq!(overview.is_whole, rows >= expected.len());
    }

    #[test]
    fn a_folded_tree_fits_its_rows_and_keeps_calls_under_their_parents(steps in steps(), rows in 1..120usize) {
        let (reader, recording, expected) = build(&steps);
        let (top, tops) = (reader.call(&recording, 1).unwrap().unwrap(), TopCalls::new(&reader, &Filter::default()).unwrap());
        let tree = Folder::new(&reader, &Folding::default()).fold(&tops, &top, rows).unwrap();
        prop_assert!(tree.rows.len() <= rows);
        prop_assert_eq!(tree.is_whole, rows >= expected.len());
        let mut shown = 0;
        for row in tree.rows {
            if let Folded::Call { id, .. } = row.content {
                shown += 1;
                prop_assert_eq!(row.parent.map(|parent| parent.number), expected[id.number as usize - 1].parent);
            }
        }
        prop_assert_eq!(shown == expected.len(), tree.is_whole);
    }

    #[test]
    fn a_profile_agrees_with_a_walk(steps in steps()) {
        let (reader, recording, expected) = build(&steps);
        let mut profile = Profile::default();
        let _ = profile.add(&reader, &Filter { recordings: vec![2..=2], ..Filter::default() }).unwrap();
        let row = profile.rows(Order::Calls).remove(0);
        let duration_of = |model: &Expected| reader.call(&recording, model.number).unwrap().unwrap().duration_ns;
        let mut durations: Vec<_> = expected.iter().map(duration_of).collect();
        prop_assert_eq!((row.calls, row.total_ns, row.self_ns), (expected.len() as u64, durations[0], durations[0]));
        durations.sort_unstable();
        for (found, percent) in [(row.median_ns, 50), (row.p99_ns, 99)] {
            let exact = durations[(durations.len() * percent).div_ceil(100) - 1];
            prop_assert!(found.abs_diff(exact) <= exact / 30, "{} for {}", found, exact);
        }
    }
}

#[test]
fn a_chain_of_100_000_nested_calls_reads_fine() {
    let mut builder = TapeBuilder::default();
    for code in [Code::ENTER, Code::RETURN] {
        (0..100_000).for_each(|_| _ = builder.event(1, code, 0, 0, &[]));
    }
    let reader = Reader::new(Tape::from_bytes(builder.close()).unwrap());
    let recording = reader.recording(RecordingId(1)).unwrap().unwrap();
    assert!(walk(&reader, &recording).iter().map(|call| call.calls).eq((1..=100_000).rev()));
    let deepest = reader.call(&recording, 100_000).unwrap().unwrap();
    assert_eq!(reader.ancestors(&deepest).unwrap().len(), 99_999);
    let filter = Filter::default();
    assert_eq!(diff::diff([(&reader, &filter); 2], false, 1).unwrap().calls, 100_000);
    let (top, tops) = (reader.call(&recording, 1).unwrap().unwrap(), TopCalls::new(&reader, &filter).unwrap());
    let folded = Folder::new(&reader, &Folding::default()).fold(&tops, &top, 50).unwrap();
    assert_eq!((folded.rows.len(), folded.is_whole), (50, false));
}

#[test]
fn calls_after_a_lost_chunk_hang_under_the_root() {
    let mut builder = TapeBuilder::default();
    let mut chunk = |codes: &[Code]| {
        codes.iter().for_each(|&code| _ = builder.event(1, code, 0, 0, &[]));
        builder.flush()
    };
    let lost = chunk(&[Code::ENTER, Code::ENTER]);
    chunk(&[Code::RETURN, Code::ENTER]);
    chunk(&[Code::ENTER, Code::RETURN, Code::RETURN, Code::RETURN]);
    let mut bytes = builder.close();
    bytes[lost] ^= 1;
    let reader = Reader::new(Tape::from_bytes(bytes).unwrap());
    let calls = walk(&reader, &reader.recording(RecordingId(1)).unwrap().unwrap());
    let outline: Vec<_> = calls.iter().map(|call| (call.number, call.parent, call.is_finished)).collect();
    assert_eq!(outline, [(1, None, true), (2, Some(1), false), (4, Some(1), true)]);
    let hits = find(&reader, &Filter::default(), &Search::new("?", false, false).unwrap(), 10).unwrap();
    assert_eq!(hits.rows.iter().map(|hit| hit.call.id.as_str()).collect::<Vec<_>>(), ["1.1", "1.2", "1.4"]);
}
