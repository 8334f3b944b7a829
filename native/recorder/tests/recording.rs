//! Threads record through lanes, without a JVM.
#![cfg(not(loom))]

use std::path::Path;

use calltape_format::definition::Process;
use calltape_format::event::Code;
use calltape_format::testing::read_events;
use calltape_format::value::{Scalar, Value};
use calltape_format::{MethodId, StackId, Tape};
use calltape_recorder::{Lane, Pen, Recorder, Recording, Sabotage, Settings, TapeFile};

fn start(path: &Path, settings: Settings) -> &'static Recorder {
    Recorder::start(TapeFile::claim(path).unwrap(), settings, Process::default()).unwrap()
}

/// Makes a root with `calls` numbered callees, and moves to the next of `lanes` every few events.
fn record(recorder: &'static Recorder, lanes: &mut [Lane], calls: i64) -> Recording {
    let mut open = Recording::default();
    let recording = &mut open;
    let mut root = Pen { recorder, lane: &mut lanes[0], recording };
    root.begin(StackId(0), |_| {});
    root.enter(MethodId(1), |_| {});
    for number in 0..calls {
        let mut pen = Pen { recorder, lane: &mut lanes[number as usize / 7 % lanes.len()], recording };
        pen.enter(MethodId(2), |draft| draft.scalar(Scalar::Long(number)));
        pen.exit(Code::RETURN, |_| {});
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
        (0..4).for_each(|_| _ = scope.spawn(|| record(recorder, &mut [Lane::new(), Lane::new(), Lane::new()], 50_000)));
    });
    recorder.close();
    assert!(numbers(&path) == vec![(0..50_000).collect::<Vec<_>>(); 4]);
    assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 1, "the rings file is gone");
}

#[test]
fn a_reader_always_finds_a_whole_start_of_what_is_being_written() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tape");
    let recorder = start(&path, Settings::default());
    let writing = std::thread::spawn(move || record(recorder, &mut [Lane::new()], 300_000));
    while !writing.is_finished() {
        for numbers in numbers(&path) {
            assert!(numbers.iter().copied().eq(0..numbers.len() as i64));
        }
    }
    // The tape is not closed, so its last events may be in the rings alone.
    std::thread::sleep(std::time::Duration::from_millis(300));
    record(recorder, &mut [Lane::new()], 3);
    assert_eq!(numbers(&path).iter().map(Vec::len).collect::<Vec<_>>(), [300_000, 3]);
}
