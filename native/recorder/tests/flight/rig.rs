//! A recorder on a tape of its own, and ways to look at what it wrote.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use calltape_format::chunk::Run;
use calltape_format::definition::Process;
use calltape_format::event::{Code, HandOffKind, Kind};
use calltape_format::ring::{Draft, PlainValues};
use calltape_format::value::Recipe;
use calltape_format::value::{Scalar, Value};
use calltape_format::{MethodId, StackId, Tape};
use calltape_recorder::{Emitter, HandOff, Recorder, Recording, Settings, TapeFile, ThreadRing};
use tempfile::TempDir;

thread_local! {
    /// The recorder's own threads see zero, so to its sweeper no call is ever old.
    static NOW_NS: Cell<u64> = const { Cell::new(0) };
}

pub fn pass_ns(ns: u64) {
    NOW_NS.set(NOW_NS.get() + ns);
}

pub struct Rig {
    pub recorder: &'static Recorder,
    pub thread_ring: ThreadRing,
    /// Fields are dropped in their order, so this comes before the directory.
    _running: Option<Running>,
    pub directory: TempDir,
    noise: fastrand::Rng,
}

/// Ends a recorder with its test. One that outlived its directory would rescue its tape to the system's temporary one.
struct Running(&'static Recorder);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Rig {
    pub fn new(settings: Settings) -> Self {
        Self::on(true, settings)
    }

    pub fn on(disk: bool, settings: Settings) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let tape = match disk {
            true => TapeFile::claim(&directory.path().join("run.tape")).unwrap(),
            false => TapeFile::in_memory().unwrap(),
        };
        let settings = Settings { clock: Some(|| NOW_NS.get()), ..settings };
        Rig { directory, ..Self::owning(Recorder::start(tape, settings, Process::default()).unwrap()) }
    }

    pub fn owning(recorder: &'static Recorder) -> Self {
        Rig { _running: Some(Running(recorder)), ..Self::beside(recorder) }
    }

    /// Another thread's way to a recorder.
    pub fn beside(recorder: &'static Recorder) -> Self {
        Rig {
            recorder,
            thread_ring: ThreadRing::new(),
            _running: None,
            directory: tempfile::tempdir().unwrap(),
            noise: fastrand::Rng::with_seed(1),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.recorder.path()
    }

    pub fn emitter<'a>(&'a mut self, recording: &'a mut Recording) -> Emitter<'a> {
        Emitter { recorder: self.recorder, thread_ring: &mut self.thread_ring, recording }
    }

    /// With its root entered.
    pub fn begin(&mut self) -> Recording {
        let mut recording = Recording::default();
        self.emitter(&mut recording).begin(StackId(0), |_| {});
        self.enter(&mut recording, 1);
        recording
    }

    pub fn hand_off(&mut self, recording: &mut Recording) -> HandOff {
        self.emitter(recording).hand_off(HandOffKind::Task).unwrap()
    }

    pub fn begin_branch(&mut self, hand_off: HandOff) -> Recording {
        let mut recording = Recording::default();
        self.emitter(&mut recording).begin_branch(hand_off, |_| {});
        self.enter(&mut recording, 1);
        recording
    }

    /// The argument is the number that the call gets.
    pub fn enter(&mut self, recording: &mut Recording, method: u32) {
        let (method, number) = (MethodId(method), recording.calls() as i64 + 1);
        let (mut emitter, draft) = (self.emitter(recording), |draft: &mut Draft| draft.scalar(Scalar::Long(number)));
        let plain = PlainValues::new([(&Recipe::LONG, number)], true, 1).unwrap();
        let entered = emitter.try_enter(method, plain).or_else(|| {
            emitter.try_enter_drafted(method, |it| {
                draft(it);
                Some(())
            })
        });
        if entered.is_none() {
            emitter.enter(method, draft);
        }
    }

    pub fn exit(&mut self, recording: &mut Recording) {
        let mut emitter = self.emitter(recording);
        let nothing = PlainValues::new([(&Recipe::MISSING, 0)], true, 0).unwrap();
        emitter
            .try_return(nothing)
            .or_else(|| emitter.try_return_drafted(|_| Some(())))
            .unwrap_or_else(|| emitter.exit(Code::RETURN, |_| {}));
    }

    /// Makes calls that return this many KiB in all, which no compression shrinks.
    pub fn fill(&mut self, recording: &mut Recording, kib: usize) {
        for _ in 0..kib {
            let mut bytes = [0; 1024];
            self.noise.fill(&mut bytes);
            self.enter(recording, 9);
            self.emitter(recording).exit(Code::RETURN, |draft| draft.value(|out| out.bytes(&bytes)));
        }
    }

    /// A whole recording. It returns the id.
    pub fn record(&mut self, kib: usize) -> u64 {
        let mut recording = self.begin();
        self.fill(&mut recording, kib);
        self.exit(&mut recording);
        recording.id().0
    }

    pub fn discard(&mut self, mut recording: Recording) {
        self.emitter(&mut recording).discard();
        self.exit(&mut recording);
    }

    /// Also a way to wait until the writer has written all so far.
    pub fn dump(&self) -> Tape {
        let mut bytes = Vec::new();
        self.recorder.dump(&mut bytes).unwrap();
        let tape = Tape::from_bytes(bytes).unwrap();
        assert!(tape.is_complete() && tape.problems().is_empty());
        tape
    }

    /// The tape with its rings, as `kill -9` would leave them.
    pub fn open(&self) -> Tape {
        let tape = Tape::open(&self.path()).unwrap();
        assert_eq!(tape.problems(), [""; 0]);
        tape
    }

    pub fn close(&self) -> Tape {
        self.recorder.close();
        assert_eq!(self.recorder.fault(), None);
        let tape = self.open();
        assert!(tape.is_complete());
        tape
    }
}

/// Has another thread do `work` for at least so many rounds, and until `disturb` says that it has had its effect.
/// Otherwise the work might be over before the first disturbance.
pub fn disturb_work(rounds: usize, mut work: impl FnMut() + Send + 'static, mut disturb: impl FnMut() -> bool) {
    let (started, is_disturbed) = (Instant::now(), Arc::new(AtomicBool::new(false)));
    // So that the work ends if the test fails.
    let goes_on = Arc::downgrade(&is_disturbed);
    let working = std::thread::spawn(move || {
        (0..rounds).for_each(|_| work());
        while goes_on.upgrade().is_some_and(|is_disturbed| !is_disturbed.load(Relaxed)) {
            work();
        }
    });
    while !working.is_finished() {
        assert!(started.elapsed() < Duration::from_secs(240), "the disturbance had no effect");
        is_disturbed.fetch_or(disturb(), Relaxed);
    }
    working.join().unwrap();
}

/// All that is physically there, by recording. A gap must follow a run that says so, and keep the depth.
pub fn runs(tape: &Tape) -> BTreeMap<u64, Vec<Run>> {
    let mut recordings = BTreeMap::<_, Vec<Run>>::new();
    for run in tape.event_chunks().flat_map(|chunk| tape.events(chunk).unwrap().directory.runs) {
        let runs = recordings.entry(run.recording.0).or_default();
        let before = runs.last().copied().unwrap_or_default();
        let is_joined = before.precedes_cut == (before.end != run.start) && before.end.depth == run.start.depth;
        // A trim may come between a verdict and the root's exit, which a reader then finds in a ring and steps over.
        assert!(is_joined || tape.has_rings() && tape.definitions().is_dropped(&run), "{run:?}");
        runs.push(run);
    }
    recordings
}

pub fn notes(tape: &Tape) -> String {
    tape.definitions().notes.iter().map(|note| &*note.text).collect::<Vec<_>>().join("\n")
}

/// The recordings that a reader shows.
pub fn shown(tape: &Tape) -> Vec<u64> {
    let runs = tape.event_chunks().flat_map(|chunk| tape.directory(chunk).unwrap().runs);
    let mut ids: Vec<_> = runs.filter(|run| !tape.definitions().is_dropped(run)).map(|run| run.recording.0).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// One recording: `2(` enters method 2, `)` leaves, `-3` counts three calls left out, `…` is a cut. It checks that each
/// call has the number that it was entered with.
pub fn outline(tape: &Tape, recording: u64) -> String {
    let mut outline = String::new();
    for chunk in tape.event_chunks().map(|chunk| tape.events(chunk).unwrap()) {
        let Some(number) = chunk.directory.runs.iter().position(|run| run.recording.0 == recording) else { continue };
        let run = chunk.directory.runs[number];
        let mut progress = run.start;
        for event in &chunk.events[chunk.span(number)] {
            progress.advance(event.code);
            match (event.code.kind(), chunk.values(event).next().map(Result::unwrap)) {
                (Kind::Enter, number) => {
                    assert_eq!(number, Some(Value::Scalar(Scalar::Long(progress.calls as i64))));
                    outline += &format!("{}(", event.subject);
                }
                (Kind::Return, _) => outline += ")",
                (Kind::Loss, Some(Value::Scalar(Scalar::Long(count)))) => outline += &format!("-{count} "),
                (kind, _) => outline += &format!("{kind:?} "),
            }
        }
        outline += if run.precedes_cut { "…" } else { "" };
    }
    outline
}
