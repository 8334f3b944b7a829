//! `max-size`, `max-age` and `disk=false`.

use std::collections::BTreeSet;
use std::time::Duration;

use calltape_format::definition::{Span, SpanKind};
use calltape_format::ring::file::path_beside;
use calltape_format::{Bounds, Tape, TapeHeader};
use calltape_recorder::Settings;

use crate::rig::{Rig, outline, runs, shown};

const MAX_BYTES: u64 = 1 << 20;

fn bounded() -> Settings {
    Settings { max_bytes: MAX_BYTES, ..Settings::default() }
}

#[test]
fn an_endless_recording_stays_within_max_size_and_keeps_its_open_calls() {
    let mut rig = Rig::new(bounded());
    let mut recording = rig.begin();
    for method in 2..=4 {
        rig.fill(&mut recording, 700);
        rig.enter(&mut recording, method);
    }
    rig.exit(&mut recording);
    for _ in 0..100 {
        rig.fill(&mut recording, 100);
        // A copy is made of no more than a third, beside this.
        assert!(rig.path().metadata().unwrap().len() <= MAX_BYTES / 3 * 2);
    }
    rig.dump();
    rig.enter(&mut recording, 5);
    for tape in [rig.open(), rig.dump(), rig.close()] {
        let outline = outline(&tape, 1);
        assert!(outline.starts_with("Begin 1(…2(…3(…") && outline.ends_with("9()9()5("), "{outline}");
        assert_eq!(runs(&tape)[&1].last().unwrap().end.calls, recording.calls());
        assert!(tape.length() > MAX_BYTES / 4 && tape.definitions().notes.len() == 1);
    }
    assert_eq!(rig.directory.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_oldest_recordings_go_with_their_spans_and_requests_but_a_failed_test_stays_whole() {
    let mut rig = Rig::new(bounded());
    for number in 1..=300 {
        let mut recording = rig.begin();
        rig.emitter(&mut recording).label(Span { call: 1, ..Span::default() });
        rig.emitter(&mut recording).request("a".to_owned(), number % 2 == 0);
        rig.fill(&mut recording, 10);
        if number == 3 {
            let hand_off = rig.hand_off(&mut recording);
            let mut branch = rig.begin_branch(hand_off);
            rig.exit(&mut branch);
            rig.recorder.keep(recording.id());
        }
        rig.exit(&mut recording);
    }
    let tape = rig.close();
    let ids = shown(&tape);
    assert!(ids[..2] == [3, 4] && ids[2] > 200 && ids[2..].iter().copied().eq(ids[2]..=301), "{ids:?}");
    assert_eq!(outline(&tape, 3), format!("Begin 1({}HandOff )", "9()".repeat(10)));
    let trunks: BTreeSet<_> = runs(&tape).into_keys().filter(|id| *id != 4).collect();
    assert_eq!(tape.definitions().spans.keys().map(|call| call.recording.0).collect::<BTreeSet<_>>(), trunks);
    let requests: BTreeSet<_> = tape.definitions().requests.iter().map(|request| request.recording).collect();
    assert!(requests.is_subset(&trunks) && trunks.len() - requests.len() <= 1);
}

#[test]
fn a_running_test_keeps_its_first_calls_and_its_first_branches() {
    let mut rig = Rig::new(bounded());
    let mut test = rig.begin();
    rig.emitter(&mut test).label(Span { call: 1, kind: SpanKind::Test.into(), ..Span::default() });
    let hand_off = rig.hand_off(&mut test);
    let mut branch = rig.begin_branch(hand_off);
    rig.fill(&mut branch, 2);
    rig.exit(&mut branch);
    rig.dump();
    for method in 2..=4 {
        rig.enter(&mut test, method);
        rig.fill(&mut test, 1500);
        rig.dump();
        rig.exit(&mut test);
    }
    rig.enter(&mut test, 5);
    rig.recorder.keep(test.id());
    let tape = rig.close();
    let (outline, branch) = (outline(&tape, 1), outline(&tape, 2));
    let starts = outline.starts_with(&format!("Begin 1(HandOff 2({}", "9()".repeat(50)));
    assert!(starts && outline.contains("…)…4(…") && outline.ends_with("9()9())5("), "{outline}");
    assert!(branch == "Begin 1(9()9())" && runs(&tape).len() == 2 && tape.length() <= MAX_BYTES);
}

#[test]
fn a_dump_for_a_moment_has_it_however_much_follows() {
    let mut rig = Rig::new(bounded());
    let fired = rig.record(1);
    rig.recorder.mark_moment();
    for _ in 0..50 {
        rig.record(50);
        rig.dump();
    }
    let mut bytes = Vec::new();
    rig.recorder.dump_with_moment(&mut bytes).unwrap();
    assert!(shown(&Tape::from_bytes(bytes).unwrap()).contains(&fired) && !shown(&rig.dump()).contains(&fired));
}

#[test]
fn a_branch_outlives_its_trunk() {
    let mut rig = Rig::new(bounded());
    let mut trunk = rig.begin();
    let hand_off = rig.hand_off(&mut trunk);
    rig.exit(&mut trunk);
    let mut branch = rig.begin_branch(hand_off);
    rig.fill(&mut branch, 2000);
    assert_eq!(shown(&rig.close()), [2]);
}

#[test]
fn recordings_that_never_end_do_not_fill_the_tape() {
    let mut rig = Rig::new(Settings { max_bytes: MAX_BYTES / 8, ..Settings::default() });
    (0..30_000).for_each(|_| _ = rig.begin());
    let tape = rig.close();
    assert!(tape.length() <= MAX_BYTES / 8 && shown(&tape).last() == Some(&30_000));
}

#[test]
fn in_memory_nothing_reaches_the_disk_until_a_dump() {
    let mut rig = Rig::on(false, bounded());
    let last = (0..300).map(|_| rig.record(10)).last();
    let tape = rig.dump();
    assert!(tape.length() <= MAX_BYTES && runs(&tape).into_keys().last() == last);
    assert!(!rig.recorder.is_on_disk() && !rig.path().exists() && !path_beside(&rig.path()).exists());
    rig.recorder.close();
    assert_eq!(rig.recorder.dump(&mut Vec::new()).unwrap_err().to_string(), "the tape has been closed");
}

#[test]
fn a_dump_still_works_once_recording_has_stopped() {
    let mut rig = Rig::on(false, Settings::default());
    rig.record(1);
    rig.recorder.fail("a fault");
    assert_eq!(outline(&rig.dump(), 1), "Begin 1(9())");
}

#[test]
fn max_age_leaves_only_the_open_calls_of_what_is_older() {
    // The test's clock stands still, so the tape is older than this however quickly it runs.
    let mut rig = Rig::new(Settings { max_age: Some(Duration::ZERO), ..Settings::default() });
    rig.record(1);
    let mut open = rig.begin();
    rig.fill(&mut open, 1);
    rig.enter(&mut open, 2);
    for tape in [rig.dump(), rig.close()] {
        assert_eq!((shown(&tape), outline(&tape, 2)), (vec![2], "Begin 1(…2(".to_owned()));
        assert!(tape.definitions().notes[0].text.starts_with("max-age="));
    }
    let mut rig = Rig::new(Settings { max_age: Some(Duration::from_secs(86_400)), ..Settings::default() });
    rig.record(1);
    assert!(shown(&rig.dump()) == [1] && rig.close().definitions().notes.is_empty());
}

#[test]
fn any_cut_keeps_the_newest_events_under_their_true_ancestors() {
    cut_random_trees(9, false);
}

/// Its calls end as often as they begin, so that many of those in its head end before the cut.
#[test]
fn so_it_does_for_a_running_test_whose_head_stays() {
    cut_random_trees(8, true);
}

/// Cuts them at every size, and cuts what is left again. Four in `steps` are exits.
fn cut_random_trees(steps: u32, has_test: bool) {
    let (mut rig, mut random) = (Rig::new(Settings::default()), fastrand::Rng::with_seed(7));
    let mut recordings = [rig.begin(), rig.begin(), rig.begin()];
    if has_test {
        rig.emitter(&mut recordings[0]).label(Span { call: 1, kind: SpanKind::Test.into(), ..Span::default() });
        (0..30).for_each(|_| rig.enter(&mut recordings[0], 2));
    }
    for step in 0..6000 {
        let recording = &mut recordings[random.usize(..3)];
        match random.u32(..steps) {
            _ if recording.depth() == 0 => *recording = rig.begin(),
            0..4 => rig.exit(recording),
            _ => rig.enter(recording, random.u32(2..1000)),
        }
        if step % 60 == 0 {
            rig.dump();
        }
    }
    // For each event from the last to the last cut, the calls around it.
    let stacks = |outline: &str| {
        let (mut open, mut stacks) = (Vec::new(), Vec::new());
        for event in outline.trim_start_matches("Begin ").split_inclusive(['(', ')', '…']) {
            match event {
                "…" => stacks.clear(),
                ")" => drop(open.pop().expect("an entry")),
                entry => open.push(entry.to_owned()),
            }
            stacks.insert(0, open.concat());
        }
        stacks
    };
    let whole = rig.close();
    assert!(whole.length() > 20_000);
    let mut last = whole.clone();
    for bytes in (10..whole.length() / 1000).rev().map(|thousands| thousands * 1000) {
        for tape in [&whole, &last.clone()] {
            let mut copy = TapeHeader::new(1).to_bytes();
            tape.write_trimmed(&Bounds { bytes, ..Bounds::default() }, &mut copy).unwrap();
            last = Tape::from_bytes(copy).unwrap();
            assert!(last.length() <= bytes + TapeHeader::LENGTH as u64);
            let left = runs(&last);
            // With less room the open calls alone overfill it, and recordings are given up.
            if bytes >= 18_000 {
                assert!(recordings.iter().all(|it| it.depth() == 0 || left.contains_key(&it.id().0)), "{bytes} bytes");
                assert!(left.values().flatten().any(|run| run.precedes_cut));
            }
            assert!(!has_test || left.contains_key(&1));
            for id in left.into_keys() {
                let [kept, all] = [&last, &whole].map(|tape| stacks(&outline(tape, id)));
                // Up to a cut the outline has only entries, so only its newest stack says anything.
                assert_eq!(kept[0], all[0]);
                assert!(
                    !has_test || id != 1 || outline(&last, id).starts_with(&format!("Begin 1({}", "2(".repeat(30)))
                );
                assert!(kept.iter().all(|stack| all.contains(stack)), "{bytes} bytes, recording {id}");
            }
        }
    }
}
