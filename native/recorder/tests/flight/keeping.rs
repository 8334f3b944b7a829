//! `keep`: verdicts on trunks.

use calltape_format::definition::Span;
use calltape_recorder::Settings;

use crate::rig::{Rig, outline, runs, shown};

fn judging() -> Settings {
    Settings { judges: true, ..Settings::default() }
}

#[test]
fn a_verdict_covers_branches_before_and_after_it() {
    let mut rig = Rig::new(judging());
    for is_kept in [false, true] {
        let mut trunk = rig.begin();
        let [early, late] = [rig.hand_off(&mut trunk), rig.hand_off(&mut trunk)];
        let mut early = rig.begin_branch(early);
        rig.emitter(&mut early).label(Span { call: 1, ..Span::default() });
        rig.emitter(&mut early).request("a".to_owned(), true);
        rig.discard(early);
        // So that part of it is on the tape before its verdict.
        rig.dump();
        if is_kept {
            rig.exit(&mut trunk)
        } else {
            rig.discard(trunk)
        }
        rig.begin_branch(late);
    }
    rig.dump();
    let (open, last) = (rig.begin(), rig.begin());
    rig.discard(last);

    let crashed = rig.open();
    assert_eq!(shown(&crashed), [4, 5, 6, open.id().0]);
    for tape in [crashed.clone(), rig.dump(), rig.close()] {
        let definitions = tape.definitions();
        assert_eq!(definitions.spans.values().map(|span| span.recording).collect::<Vec<_>>(), [5]);
        assert_eq!((definitions.requests.len(), definitions.dropped.count()), (1, 2));
        assert!(!tape.is_complete() || runs(&tape).into_keys().eq([4, 5, 6, 7]));
    }
    assert_eq!((rig.recorder.recordings(), rig.recorder.discarded()), (4, 2));
}

#[test]
fn what_is_discarded_does_not_pile_up() {
    let mut rig = Rig::new(Settings { max_file_bytes: 4 << 20, ..judging() });
    let kept = rig.record(1);
    for _ in 0..20 {
        let mut recording = rig.begin();
        rig.fill(&mut recording, 500);
        rig.dump();
        rig.discard(recording);
    }
    for _ in 0..100_000 {
        let recording = rig.begin();
        rig.discard(recording);
    }
    let tape = rig.close();
    assert!(runs(&tape).into_keys().eq([kept]) && tape.length() < 100_000, "{}", tape.length());
}

#[test]
fn what_is_discarded_does_not_push_out_what_is_kept() {
    let mut rig = Rig::new(Settings { max_bytes: 1 << 20, ..judging() });
    let kept = [rig.record(100), rig.record(100)];
    for kib in [3000].into_iter().chain([10; 300]) {
        let mut recording = rig.begin();
        rig.fill(&mut recording, kib);
        rig.discard(recording);
    }
    let tape = rig.close();
    assert!(runs(&tape).into_keys().eq(kept));
    assert_eq!(outline(&tape, kept[0]), format!("Begin 1({})", "9()".repeat(100)));
}

#[test]
fn a_failed_test_is_never_discarded() {
    let mut rig = Rig::new(judging());
    let recording = rig.begin();
    rig.recorder.keep(recording.id());
    rig.discard(recording);
    assert_eq!(shown(&rig.close()), [1]);
}

#[test]
fn a_branch_revives_a_trunk_that_was_discarded_before() {
    let mut rig = Rig::new(Settings { revives: true, max_file_bytes: 4 << 20, ..judging() });
    let mut trunk = rig.begin();
    let hand_off = rig.hand_off(&mut trunk);
    let mut branch = rig.begin_branch(hand_off);
    rig.discard(trunk);
    // Enough to have the tape rid of what is discarded meanwhile.
    for _ in 0..30 {
        let mut other = rig.begin();
        rig.fill(&mut other, 100);
        rig.discard(other);
        rig.dump();
    }
    rig.emitter(&mut branch).spare();
    rig.exit(&mut branch);
    let tape = rig.close();
    assert!(runs(&tape).into_keys().eq([1, 2]) && tape.definitions().dropped.count() == 30);
    assert_eq!([outline(&tape, 1), outline(&tape, 2)], ["Begin 1(HandOff )", "Begin 1()"]);
}
