//! Threads record through their rings, without a JVM.
#![cfg(not(loom))]

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use calltape_format::definition::Process;
use calltape_format::event::Code;
use calltape_format::testing::read_events;
use calltape_format::value::{Scalar, Value};
use calltape_format::{MethodId, StackId, Tape};
use calltape_recorder::{Emitter, Recorder, Recording, Sabotage, Settings, TapeFile, ThreadRing};

/// A test must close it. Once its directory is gone, it would rescue its tape to the system's temporary one.
fn start(path: &Path, settings: Settings) -> &'static Recorder {
    Recorder::start(TapeFile::claim(path).unwrap(), settings, Process::default()).unwrap()
}

/// Makes a root with `calls` numbered callees, and moves to the next of `thread_rings` every few events.
fn record(recorder: &'static Recorder, thread_rings: &mut [ThreadRing], calls: i64) -> Recording {
    let mut open = Recording::default();
    let recording = &mut open;
    let mut root = Emitter { recorder, thread_ring: &mut thread_rings[0], recording };
    root.begin(StackId(0), |_| {});
    root.enter(MethodId(1), |_| {});
    for number in 0..calls {
        let mut emitter =
            Emitter { recorder, thread_ring: &mut thread_rings[number as usize / 7 % thread_rings.len()], recording };
        emitter.enter(MethodId(2), |draft| draft.scalar(Scalar::Long(number)));
        emitter.exit(Code::RETURN, |_| {});
    }
    open
}

/// For each recording, the numbers of its callees.
fn numbers(path: &Path) -> Vec<Vec<i64>> {
    let recordings = read_events(&Tape::open(path).unwrap()).unwrap().into_values();
    let number =
        |values: &[Value]| if let [Value::Scalar(Scalar::Long(number))] = values { Some(*number) } else { None };
    recordings.map(|events| events.iter().filter_map(|event| number(&event.3)).collect()).collect()
}

#[test]
fn recordings_that_move_between_rings_keep_their_order_while_the_writer_lags() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tape");
    let recorder = start(&path, Settings { sabotage: Some(Sabotage::WriterIsSlow), ..Settings::default() });
    std::thread::scope(|scope| {
        (0..4).for_each(|_| {
            _ = scope.spawn(|| record(recorder, &mut [ThreadRing::new(), ThreadRing::new(), ThreadRing::new()], 50_000))
        });
    });
    recorder.close();
    assert!(numbers(&path) == vec![(0..50_000).collect::<Vec<_>>(); 4]);
    assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 1, "the rings file is gone");
}

#[test]
fn threads_beyond_the_pool_lose_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tape");
    let recorder = start(&path, Settings::default());
    record(recorder, &mut Vec::from_iter(std::iter::repeat_with(ThreadRing::new).take(120)), 2000);
    recorder.close();
    assert!(numbers(&path) == [Vec::from_iter(0..2000)]);
}

#[test]
fn a_reader_always_finds_a_whole_start_of_what_is_being_written() {
    const CALLS: usize = 300_000;
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tape");
    let (recorder, started) = (start(&path, Settings::default()), Instant::now());
    let (mut recordings, mut has_seen_a_part) = (0, false);
    // The reader may get no turn while a recording is written.
    while !has_seen_a_part {
        assert!(started.elapsed() < Duration::from_secs(240), "no read overlapped the writing");
        let writing = std::thread::spawn(move || record(recorder, &mut [ThreadRing::new()], CALLS as i64));
        while !writing.is_finished() {
            for numbers in numbers(&path) {
                assert!(numbers.iter().copied().eq(0..numbers.len() as i64));
                has_seen_a_part |= (1..CALLS).contains(&numbers.len());
            }
        }
        recordings += 1;
    }
    // A reader that a pass overtakes leaves the rings aside, so the writer must be idle.
    recorder.dump(&mut std::io::sink()).unwrap();
    assert_eq!(numbers(&path).iter().map(Vec::len).collect::<Vec<_>>(), vec![CALLS; recordings]);
    recorder.close();
}

#[test]
fn a_reader_finds_the_events_that_are_in_the_rings_alone() {
    static IS_STALLED: AtomicBool = AtomicBool::new(true);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tape");
    let sabotage = Some(Sabotage::DiskStallsWhile(|| IS_STALLED.load(Relaxed)));
    let recorder = start(&path, Settings { sabotage, ..Settings::default() });
    record(recorder, &mut [ThreadRing::new()], 3);
    assert_eq!(Tape::from_bytes(std::fs::read(&path).unwrap()).unwrap().event_chunks().count(), 0);
    assert_eq!(numbers(&path), [[0, 1, 2]]);
    IS_STALLED.store(false, Relaxed);
    recorder.close();
}
