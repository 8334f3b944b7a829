//! Someone else deletes, moves or cuts the files, or starts another run at their path.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use calltape_format::definition::{Method, Process};
use calltape_format::ring::file::path_beside;
use calltape_format::{Change, Follower, MethodId, Tape};
use calltape_recorder::{Recorder, Settings, TapeFile};

use crate::rig::{Rig, disturb_work, notes, outline, shown};

fn cut(path: &Path, length: u64) {
    fs::File::options().write(true).open(path).unwrap().set_len(length).unwrap();
}

fn names(rig: &Rig) -> Vec<String> {
    let entries = rig.directory.path().read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn after_the_rings_are_cut_the_next_call_is_in_a_file_again() {
    for length in [0, 100, 4096, 5000, 270_000, 280_000] {
        let mut rig = Rig::new(Settings::default());
        let mut recording = rig.begin();
        rig.fill(&mut recording, 20);
        rig.dump();
        cut(&path_beside(&rig.path()), length);
        rig.enter(&mut recording, 2);
        rig.dump();
        rig.enter(&mut recording, 3);
        let tape = rig.open();
        let whole = format!("Begin 1({}2(3(", "9()".repeat(20));
        // A cut within the ring shows only when the writer looks, or a lost page is touched.
        assert!(outline(&tape, 1) == whole || length > 270_000 && outline(&tape, 1) == whole.replace("2(", ""));
        assert!(notes(&tape).contains("run.tape.rings was truncated"), "{length}");
    }
}

#[test]
fn busy_threads_outlive_any_number_of_cuts_and_lose_no_definition() {
    let first = Rig::new(Settings::default());
    let (recorder, rings) = (first.recorder, path_beside(&first.path()));
    let mut rounds = 0;
    let work = move || {
        std::thread::scope(|scope| {
            for thread in 0..3 {
                scope.spawn(move || {
                    let mut rig = Rig::beside(recorder);
                    for id in (0..300).map(|step| 900 * rounds + 3 * step + thread) {
                        recorder.define(Method { id, ..Method::default() });
                        rig.record(20);
                    }
                });
            }
        });
        rounds += 1;
    };
    let (mut random, mut cuts) = (fastrand::Rng::with_seed(5), 0);
    disturb_work(1, work, || {
        let cut = fs::File::options().write(true).open(&rings).and_then(|file| file.set_len(random.u64(..600_000)));
        cuts += usize::from(cut.is_ok() && recorder.recordings() > 0);
        std::thread::sleep(Duration::from_millis(random.u64(..10)));
        cuts >= 10
    });
    let tape = first.close();
    assert_eq!(tape.definitions().methods.len() as u64, recorder.recordings());
    assert!(notes(&tape).contains("run.tape.rings was truncated"));
}

#[test]
fn deleted_rings_are_made_again_and_nothing_is_lost() {
    let mut rig = Rig::new(Settings::default());
    let mut recording = rig.begin();
    fs::remove_file(path_beside(&rig.path())).unwrap();
    rig.enter(&mut recording, 2);
    rig.dump();
    rig.enter(&mut recording, 3);
    assert!(rig.open().has_rings());
    assert_eq!([outline(&rig.open(), 1), notes(&rig.close())], ["Begin 1(2(3(", ""]);
    assert_eq!(names(&rig), ["run.tape"]);
}

#[test]
fn a_cut_tape_goes_on_with_its_names_its_open_calls_and_its_newest_events() {
    for (length, files) in [(0, 1), (1 << 20, 2)] {
        let mut rig = Rig::new(Settings::default());
        rig.recorder.define(Method { id: 1, name: "root".to_owned(), ..Method::default() });
        let (first, mut open) = (rig.record(1), rig.begin());
        rig.enter(&mut open, 2);
        rig.fill(&mut open, 10_000);
        rig.dump();
        rig.fill(&mut open, 1);
        rig.enter(&mut open, 3);
        rig.dump();
        let path = rig.path();
        cut(&path, length);
        rig.dump();
        (0..3).for_each(|_| rig.exit(&mut open));
        for tape in [rig.open(), rig.close()] {
            let outline = outline(&tape, open.id().0);
            assert!(outline.starts_with("Begin 1(2(…") && outline.ends_with("9()3()))"), "{outline}");
            assert_eq!(tape.definitions().methods[&MethodId(1)].name, "root");
            assert!(notes(&tape).contains("run.tape was truncated"));
        }
        assert_eq!((names(&rig).len(), shown(&Tape::open(&path).unwrap()).contains(&first)), (files, length > 0));
    }
}

#[test]
fn a_cut_tape_goes_on_without_the_starts_of_a_crowd_of_open_recordings() {
    let mut rig = Rig::new(Settings::default());
    rig.recorder.define(Method { id: 1, name: "root".to_owned(), ..Method::default() });
    let mut crowd: Vec<_> = (0..30_000).map(|_| rig.begin()).collect();
    for _ in 0..3 {
        rig.fill(&mut crowd[0], 5000);
        rig.dump();
    }
    cut(&rig.path(), 0);
    rig.dump();
    rig.exit(&mut crowd[0]);
    let (later, tape) = (rig.record(1), rig.close());
    let mut runs = tape.event_chunks().flat_map(|chunk| tape.directory(chunk).unwrap().runs);
    assert!(runs.all(|run| [crowd[0].id().0, later].contains(&run.recording.0)));
    assert_eq!(tape.definitions().methods[&MethodId(1)].name, "root");
    assert!(outline(&tape, later).starts_with("Begin 1("));
}

#[test]
fn a_moved_tape_is_followed_and_a_deleted_one_is_written_again() {
    let mut rig = Rig::new(Settings::default());
    rig.record(1);
    let moved = rig.path().canonicalize().unwrap().with_extension("tape.1");
    fs::rename(rig.path(), &moved).unwrap();
    rig.dump();
    assert_eq!((rig.path(), names(&rig)), (moved.clone(), ["run.tape.1", "run.tape.1.rings"].map(String::from).into()));
    rig.record(1);
    fs::remove_file(moved).unwrap();
    rig.record(1);
    rig.dump();
    assert!(matches!(&names(&rig)[..], [tape, _] if tape.starts_with("run-rescued-")));

    // The writer may be just then making a file there.
    while fs::remove_dir_all(rig.directory.path()).is_err() {}
    rig.record(1);
    assert_eq!(shown(&rig.close()), [1, 2, 3, 4]);
    assert!(!rig.directory.path().exists() && rig.path().starts_with(std::env::temp_dir()));
    fs::remove_file(rig.path()).unwrap();
}

#[test]
fn a_follower_goes_with_a_deleted_tape() {
    let mut rig = Rig::new(Settings::default());
    let mut follower = Follower::open(&rig.path()).unwrap();
    fs::remove_file(rig.path()).unwrap();
    rig.record(1);
    rig.close();
    while follower.poll().unwrap() != Change::Nothing {}
    assert!(follower.tape().is_complete() && shown(follower.tape()) == [1]);
}

#[test]
fn a_file_that_is_written_over_the_tape_is_left_alone() {
    let mut rig = Rig::new(Settings::default());
    let (path, text) = (rig.path(), "somebody else's text, longer than a header");
    rig.dump();
    fs::write(&path, text).unwrap();
    rig.record(1);
    assert_eq!((shown(&rig.close()), fs::read_to_string(path).unwrap()), (vec![1], text.to_owned()));
}

#[test]
fn an_older_run_neither_replaces_nor_removes_the_files_of_a_newer_one() {
    let mut older = Rig::new(Settings { max_bytes: 1 << 20, ..Settings::default() });
    let path = older.path();
    older.record(1);
    fs::remove_file(&path).unwrap();
    let mut newer = Rig::owning(start(&path).0);
    newer.record(1);
    older.record(2000);
    older.recorder.close_and_remove();
    newer.record(2);
    assert_eq!(
        (shown(&newer.open()), names(&older)),
        (vec![1, 2], ["run.tape", "run.tape.rings"].map(String::from).into())
    );
}

fn start(path: &Path) -> (&'static Recorder, Option<PathBuf>) {
    let mut tape = TapeFile::claim(path).unwrap();
    let aside = tape.set_aside.take().map(|aside| aside.path);
    (Recorder::start(tape, Settings::default(), Process::default()).unwrap(), aside)
}

#[test]
fn the_last_unclosed_and_the_last_failed_tape_outlast_runs_that_pass() {
    let mut running = Rig::new(Settings::default());
    running.record(3);
    // A copy has no lock, like the files of a JVM that was killed. The rings come first, since the writer goes on.
    let directory = tempfile::tempdir().unwrap();
    let [path, unclosed, failed] = ["x.tape", "x.unclosed.tape", "x.failed.tape"].map(|it| directory.path().join(it));
    fs::copy(path_beside(&running.path()), path_beside(&path)).unwrap();
    fs::copy(running.path(), &path).unwrap();

    for (kib, fails, aside) in
        [(4, true, Some(&unclosed)), (5, true, Some(&failed)), (6, false, Some(&failed)), (7, false, None)]
    {
        let (recorder, set_aside) = start(&path);
        assert_eq!(set_aside.as_ref(), aside);
        Rig::beside(recorder).record(kib);
        fails.then(|| recorder.note_failure());
        recorder.close();
    }
    let calls = |path: &PathBuf| outline(&Tape::open(path).unwrap(), 1).matches("9(").count();
    assert_eq!([&unclosed, &failed, &path].map(calls), [3, 5, 7]);
}

#[test]
fn a_tape_that_is_cut_or_deleted_while_it_is_trimmed_goes_on() {
    static REPORTED: Mutex<String> = Mutex::new(String::new());
    let report = |line: &str| REPORTED.lock().unwrap().push_str(line);
    let first = Rig::new(Settings { max_bytes: 2 << 20, report, ..Settings::default() });
    let (recorder, mut random) = (first.recorder, fastrand::Rng::with_seed(6));
    let mut rig = Rig::beside(recorder);
    let work = move || _ = rig.record(100);
    disturb_work(1000, work, || {
        let (path, length) = (recorder.path(), random.u64(..1 << 20));
        let cut = |file: fs::File| file.set_len(length.min(file.metadata()?.len()));
        let _ = if length < 1 << 17 {
            fs::remove_file(path)
        } else {
            fs::File::options().write(true).open(path).and_then(cut)
        };
        std::thread::sleep(Duration::from_millis(random.u64(..40)));
        ["was deleted", "was truncated"].iter().all(|what| REPORTED.lock().unwrap().contains(what))
    });
    let last = Rig::beside(recorder).record(1);
    assert_eq!(outline(&first.close(), last), "Begin 1(9())");
}

#[test]
fn a_run_that_was_not_recorded_to_its_end_counts_as_failed() {
    let rig = Rig::new(Settings::default());
    rig.recorder.fail("a fault");
    rig.recorder.close_and_remove();
    let (next, set_aside) = start(&rig.path());
    next.close();
    assert_eq!(set_aside, Some(rig.path().with_extension("failed.tape")));
}

#[test]
fn a_rig_leaves_no_recorder_behind_to_rescue_its_tape() {
    let recorder = Rig::new(Settings::default()).recorder;
    assert!(!recorder.is_running());
}
