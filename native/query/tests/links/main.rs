//! A trunk and its branches read as one tree, in whatever order their events reach the tape.

mod extremes;
mod model;

use calltape_format::{Bounds, CallId, Tape, TapeHeader};
use calltape_query::questions::diff;
use calltape_query::questions::find::{Search, find};
use calltape_query::questions::fold::{Folded, Folder, Folding};
use calltape_query::questions::info::TapeInfo;
use calltape_query::questions::overview::{Content, overview};
use calltape_query::{Call, Children, Filter, Item, Mark, Reader, TopCalls, Walk};
use model::{Expected, Model, schedule, steps};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn walk(reader: &Reader, filter: &Filter) -> Vec<Expected> {
    let rows =
        TopCalls::new(reader, filter).unwrap().flat_map(|top| Walk::from(reader, &top.unwrap(), usize::MAX).unwrap());
    let calls = rows.map(Result::unwrap).filter_map(|row| {
        let Item::Call(call) = row.item else { return None };
        let thread = reader.thread_of(&call).unwrap().to_string();
        Some(Expected { id: call.id, parent: row.parent, calls: call.calls, thread })
    });
    calls.collect()
}

/// The calls that a scan comes across, by rising id.
fn scan(reader: &Reader, filter: &Filter) -> Vec<String> {
    let hits = find(reader, filter, &Search::new(".", false, false).unwrap(), 1000).unwrap();
    hits.rows.into_iter().map(|hit| hit.call.id).collect()
}

fn sorted<'a>(calls: impl IntoIterator<Item = &'a Expected>) -> Vec<String> {
    let mut ids: Vec<_> = calls.into_iter().map(|call| call.id).collect();
    ids.sort_unstable();
    ids.iter().map(CallId::to_string).collect()
}

fn callees(mut children: Children<'_>) -> Vec<Call> {
    std::iter::from_fn(|| children.next_call().unwrap()).collect()
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn walks_and_look_ups_agree_with_the_model(steps in steps(), schedule in schedule()) {
        let model = Model::of(&steps);
        let reader = model.written(&schedule);
        prop_assert_eq!(&walk(&reader, &Filter::default()), &model.calls);
        let summary = TapeInfo::of(&reader).unwrap();
        prop_assert_eq!((summary.recordings, summary.calls), (1, model.calls.len() as u64));
        for expected in model.calls.iter().rev() {
            let call = reader.seen(expected.id).unwrap();
            let parent_of = |id: &CallId| model.calls.iter().find(|it| it.id == *id).unwrap().parent;
            let ancestors = reader.ancestors(&call).unwrap();
            prop_assert!(ancestors.iter().rev().map(|it| it.id).eq(std::iter::successors(expected.parent, parent_of)));
            prop_assert_eq!(&reader.thread_of(&call).unwrap().to_string(), &expected.thread);
            let all = callees(Children::of(&reader, &call));
            for (index, callee) in all.iter().enumerate() {
                let later = callees(Children::of(&reader, &call).after(callee).unwrap());
                prop_assert!(later.iter().map(|it| it.id).eq(all[index + 1..].iter().map(|it| it.id)));
            }
        }
    }

    #[test]
    fn filters_reach_through_links(steps in steps(), schedule in schedule(), pick in 0..1000usize) {
        let model = Model::of(&steps);
        let (reader, index) = (model.written(&schedule), pick % model.calls.len());
        let (top, under) = (model.calls[index].id, &model.calls[index..][..model.calls[index].calls as usize]);
        let filter = Filter { call: Some(top), ..Filter::default() };
        prop_assert_eq!(&walk(&reader, &filter), under);
        prop_assert_eq!(scan(&reader, &filter), sorted(under));

        let filter = Filter { recordings: vec![top.recording.0..=top.recording.0], ..Filter::default() };
        prop_assert_eq!(scan(&reader, &filter), sorted(&walk(&reader, &filter)));
        prop_assert!(scan(&reader, &filter).contains(&top.to_string()));

        let filter = Filter { thread: Some("t1".parse().unwrap()), ..Filter::default() };
        let on_thread = || model.calls.iter().filter(|call| call.thread == "t1");
        prop_assert_eq!(scan(&reader, &filter), sorted(on_thread()));
        prop_assert!(walk(&reader, &filter).iter().filter(|call| call.thread == "t1").eq(on_thread()));
    }

    #[test]
    fn folded_trees_and_overviews_have_the_same_rows(steps in steps(), schedule in schedule()) {
        let model = Model::of(&steps);
        let reader = model.written(&schedule);
        let (top, tops) = (reader.seen(model.calls[0].id).unwrap(), TopCalls::new(&reader, &Filter::default()).unwrap());
        let expected: Vec<_> = model.calls.iter().map(|call| (call.id, call.parent)).collect();
        let tree = Folder::new(&reader, &Folding::default()).fold(&tops, &top, 1000).unwrap();
        let folded = tree.rows.iter().filter_map(|row| match row.content {
            Folded::Call { id, .. } => Some((id, row.parent)),
            _ => None,
        });
        prop_assert_eq!(&folded.collect::<Vec<_>>(), &expected);
        let show = |item: &Item, parent| Ok(if let Item::Call(call) = item { Some((call.id, parent)) } else { None });
        let lines = overview(&reader, top, 1000, show).unwrap().lines;
        prop_assert_eq!(lines.len(), tree.rows.len());
        let shown = lines.into_iter().filter_map(|line| if let Content::Item(call) = line.content { call } else { None });
        prop_assert_eq!(shown.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn calls_keep_their_parents_and_exits_across_a_cut(steps in steps(), schedule in schedule(), percent in 5..105u64) {
        let model = Model::of(&steps);
        let (whole, mut bytes) = (model.written(&schedule), TapeHeader::new(1).to_bytes());
        let bounds = Bounds { bytes: whole.tape.length() * percent / 100, ..Bounds::default() };
        whole.tape.write_trimmed(&bounds, &mut bytes).unwrap();
        let reader = Reader::new(Tape::from_bytes(bytes).unwrap());
        let calls = walk(&reader, &Filter::default());
        prop_assert_eq!(calls.len() as u64, TapeInfo::of(&reader).unwrap().calls);
        prop_assert!(percent < 100 || calls == model.calls);
        prop_assert_eq!(scan(&reader, &Filter::default()), sorted(&calls));
        for Expected { id, parent, .. } in calls {
            let (call, expected) = (reader.seen(id).unwrap(), model.calls.iter().find(|it| it.id == id).unwrap());
            prop_assert!(parent == expected.parent || parent.is_none() && call.is_outermost());
            prop_assert_eq!(reader.parent(&call).unwrap().map(|it| it.id), parent);
            prop_assert_eq!(call.duration_ns, whole.seen(id).unwrap().duration_ns);
            let reads_as_damaged = Children::of(&reader, &call).any(|it| matches!(it, Ok(Item::Mark(Mark::Gap { .. }))));
            prop_assert!(!reads_as_damaged);
        }
    }

    #[test]
    fn two_schedules_are_no_difference(steps in steps(), a in schedule(), b in schedule()) {
        let (model, filter) = (Model::of(&steps), Filter::default());
        let comparison = diff::diff([(&model.written(&a), &filter), (&model.written(&b), &filter)], false, 1).unwrap();
        prop_assert_eq!((comparison.differences.total, comparison.calls), (0, model.calls.len() as u64));
    }
}
