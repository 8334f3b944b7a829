//! The disk stops answering, and later answers again.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use calltape_format::Tape;
use calltape_format::definition::{Method, Span};
use calltape_recorder::{Sabotage, Settings};

use crate::rig::{Rig, notes, outline, runs, shown};

fn stalling_while(is_stalled: fn() -> bool) -> Rig {
    let sabotage = Some(Sabotage::DiskStallsWhile(is_stalled));
    Rig::new(Settings { sabotage, patience: Duration::from_millis(400), ..Settings::default() })
}

fn await_that(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(240), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn await_recovery(rig: &Rig) {
    await_that(|| !rig.recorder.waits_for_disk());
}

#[test]
fn calls_that_end_during_a_stall_are_counted_and_the_open_ones_keep_their_place() {
    static IS_STALLED: AtomicBool = AtomicBool::new(true);
    let mut rig = stalling_while(|| IS_STALLED.load(Relaxed));
    let mut recording = rig.begin();
    rig.enter(&mut recording, 2);
    rig.fill(&mut recording, 6000);
    assert!(rig.recorder.waits_for_disk());
    assert_eq!(rig.recorder.dump(&mut Vec::new()).unwrap_err().to_string(), "the disk does not answer");
    await_that(|| Tape::open(&rig.path()).unwrap().problems().concat().starts_with("the disk does not answer"));
    rig.exit(&mut recording);
    rig.enter(&mut recording, 3);
    rig.fill(&mut recording, 5);
    (0..10_000).for_each(|id| rig.recorder.define(Method { id, name: "a".repeat(100), ..Method::default() }));

    IS_STALLED.store(false, Relaxed);
    await_recovery(&rig);
    rig.enter(&mut recording, 4);
    (0..3).for_each(|_| rig.exit(&mut recording));
    let tape = rig.close();
    let (outline, recordings) = (outline(&tape, 1), runs(&tape).len());
    let dropped = 6000 - outline.matches("9(").count();
    assert!(outline.ends_with(&format!("9()-{dropped} )3(-5 4()))")), "{outline}");
    assert!(notes(&tape).contains(&format!("at least {} calls were dropped", dropped + 5)));
    assert_eq!((recordings, tape.definitions().methods.len()), (1, 10_000));
}

#[test]
fn a_long_stall_leaves_whole_recordings_out_but_breaks_none_and_hides_none_that_is_open() {
    static IS_STALLED: AtomicBool = AtomicBool::new(true);
    let mut rig = stalling_while(|| IS_STALLED.load(Relaxed));
    let mut long = rig.begin();
    (0..100_000).for_each(|_| _ = rig.record(1));
    rig.exit(&mut long);
    let mut stuck = rig.begin();
    rig.enter(&mut stuck, 2);
    IS_STALLED.store(false, Relaxed);
    await_recovery(&rig);
    await_that(|| outline(&Tape::open(&rig.path()).unwrap(), stuck.id().0) == "Begin 1(2(");
    (0..2).for_each(|_| rig.exit(&mut stuck));
    let last = rig.record(1);

    rig.recorder.close_and_remove();
    let tape = rig.open();
    assert!(runs(&tape).values().all(|runs| runs.last().unwrap().ends_recording()));
    assert!((100..5000).contains(&shown(&tape).len()));
    assert_eq!(outline(&tape, last), "Begin 1(9())");
}

#[test]
fn closing_gives_up_on_a_disk_that_never_answers() {
    let mut rig = stalling_while(|| true);
    rig.record(6000);
    let mut test = rig.begin();
    rig.emitter(&mut test).label(Span { call: 1, ..Span::default() });
    rig.fill(&mut test, 3);
    rig.exit(&mut test);
    rig.recorder.close();

    let tape = Tape::open(&rig.path()).unwrap();
    let dropped = 6000 - outline(&tape, 1).matches("9(").count();
    assert!(outline(&tape, 1).ends_with(&format!("-{dropped} )")) && outline(&tape, 2) == "Begin 1(-3 )");
    assert!(tape.problems()[0].contains(&format!("at least {} calls", dropped + 3)));
}
