//! `export` to a tape: it has one test, nothing of the others, and gives no false answer.

use std::fs;

use calltape_format::activity::Activity;
use calltape_format::definition::{Lack, Method, Note, NoteKind, Process, SetUp, SpanOutcome, Stack, Type};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::testing::unframed;
use calltape_format::{Bounds, Ending, RecordingId, Tape, TapeHeader, Verdicts};

use crate::script::{NULL, Script, TapeFolder, int, long, text};

const PREPARE: &str = "lib.Conn.prepareStatement(Ljava/lang/String;)Ljava/sql/PreparedStatement;";

/// All that a file holds, with a tape's chunks unpacked.
pub fn content(tapes: &TapeFolder, name: &str) -> String {
    let bytes = fs::read(tapes.0.path().join(name)).unwrap();
    let unpacked = || unframed(&bytes).into_iter().flat_map(|(_, _, block)| block).collect();
    String::from_utf8_lossy(&if bytes.starts_with(&TapeHeader::MAGIC) { unpacked() } else { bytes.clone() }).into()
}

fn activity(name: &str, start_us: i64, thread_id: i64) -> Activity {
    Activity { name: name.into(), start_unix_ns: start_us * 1000, duration_ns: 1000, thread_id, ..Activity::default() }
}

/// `adds` is recording 3, runs from 9 µs on, and has the branches 4 and 5. All that belongs to others is called `alien`.
fn suite() -> Script {
    let mut script = Script::of_process("app.Suite");
    let (cart, alien) = (script.object("app.Cart", 1), script.object("app.alien", 2));
    let (connection, statement) = (script.object("lib.Conn", 3), script.object("lib.Stmt", 4));
    let failure = script.exception(5, "no tea", &NULL);
    script.builder.define(Stack { id: 7, frames: vec![Default::default()], truncated: false });
    script.builder.define(SetUp { recording: 1, call: 2, trunk: 1 });
    script.builder.define(Note::new(NoteKind::Remark, "start-on fired: alien"));
    script.builder.activity(&[
        activity("app.alien", 2, 4),
        activity("app.Own", 12, 4),
        activity("alien.Beside", 12, 9),
    ]);
    script.builder.activity(&[activity("jdk.GCPhasePause", 14, 0)]);

    script.begin_test("alien", SpanOutcome::Passed).request(1, false).call("app.Old.alien", &[alien], &[]);
    let late = script.write(&cart, "alienField", text("alien")).hand_off(HandOffKind::Task);
    script.leave(&[]).begin_test("adds", SpanOutcome::Failed).enter("app.Cart.add", &[text("tea"), int(2)]);
    script.call(PREPARE, &[connection, text("insert into cart values (?)")], std::slice::from_ref(&statement));
    script.call("lib.Stmt.setInt(II)V", &[statement.clone(), int(1), int(2)], &[]);
    script.call("lib.Stmt.executeUpdate()I", &[statement], &[int(1)]).write(&cart, "count", int(2));
    let task = script.hand_off(HandOffKind::Task);
    script.begin_task(late, "alien-pool").call("app.Old.alienTask", &[], &[]).leave(&[]);
    let inner = script.begin_task(task, "pool").enter("app.Stock.take", &[]).hand_off(HandOffKind::Thread);
    script.leave(&[]).leave(&[]).builder.flush();
    script.begin_task(inner, "audit").call("app.Audit.log", &[text("tea")], &[]).leave(&[]);
    script.back_to(3).throw(&failure).throw(&failure);
    script
}

fn exported(script: &mut Script, filter: &str) -> TapeFolder {
    let tapes = script.saved();
    tapes.text(&format!("export a.tape {filter} --out small.tape"));
    tapes
}

fn ending(tapes: &TapeFolder) -> Option<Ending> {
    Ending::of(&fs::File::open(tapes.0.path().join("small.tape")).unwrap().into()).unwrap()
}

#[test]
fn a_test_keeps_its_calls_ids_and_answers() {
    let tapes = exported(&mut suite(), "--test CartTest.adds");
    let calls =
        ["3.1 test", "3.2 add", "3.3 prepareStatement", "3.4 setInt", "3.5 executeUpdate", "4.2 take", "5.2 log"];
    assert_eq!(tapes.fields("tree small.tape", "id method"), calls);
    assert_eq!(tapes.fields("info small.tape", "complete tests failed_tests recordings"), ["true 1 1 1"]);
    assert_eq!(tapes.fields("sql small.tape", "statements/0/sql"), ["insert into cart values (?)"]);
    assert_eq!(ending(&tapes), Some(Ending::Failed));
    for question in ["tree {}", "exceptions {}", "sql {}", "writes {} count", "find {} tea", "events {}", "show {} 3.2"]
    {
        let filter = if question.starts_with("show") { "" } else { " --test CartTest.adds" };
        let original = tapes.text(&(question.replace("{}", "a.tape") + filter + " --json"));
        assert_eq!(tapes.text(&(question.replace("{}", "small.tape") + " --json")), original, "{question}");
    }
}

#[test]
fn nothing_of_another_test_comes_along() {
    let tapes = exported(&mut suite(), "--failed");
    assert!(content(&tapes, "a.tape").contains("alien") && !content(&tapes, "small.tape").contains("alien"));
    let small = Tape::open(&tapes.0.path().join("small.tape")).unwrap();
    let definitions = small.definitions();
    assert_eq!([definitions.stacks.len(), definitions.set_ups.len(), definitions.requests.len()], [0; 3]);
    let activity = small.activity_during(i64::MIN..=i64::MAX).map(|it| it.unwrap().name);
    assert_eq!(activity.collect::<Vec<_>>(), ["app.Own", "jdk.GCPhasePause"]);
}

#[test]
fn a_branch_or_a_passed_test_can_be_chosen() {
    assert_eq!(exported(&mut suite(), "--recording 4").fields("tree small.tape", "id"), ["4.2", "5.2"]);
    let tapes = exported(&mut suite(), "--call 1");
    assert_eq!(tapes.fields("tree small.tape", "id"), ["1.1", "1.2", "2.2"]);
    assert_eq!(ending(&tapes), Some(Ending::Passed));
}

#[test]
fn a_request_goes_with_the_test_that_sent_it_and_not_with_the_one_that_started_the_server() {
    let mut script = Script::default();
    let server = script.begin_test("starts", SpanOutcome::Passed).hand_off(HandOffKind::Thread);
    script.leave(&[]).begin_test("asks", SpanOutcome::Passed).enter("app.Client.get", &[]).request(1, false);
    let served = script.begin_task(server, "server").enter("lib.Server.run", &[]).hand_off(HandOffKind::Inline);
    script.begin_task(served, "server").request(1, true).call("app.Shop.serve", &[], &[]).leave(&[]);
    script.back_to(2).leave(&[]).leave(&[]).back_to(3).leave(&[]).leave(&[]);
    let tapes = exported(&mut script, "--test starts");
    assert_eq!(tapes.fields("tree small.tape", "method"), ["test", "run"]);
    tapes.text("export a.tape --test asks --out asks.tape");
    assert_eq!(tapes.fields("tree asks.tape", "method"), ["test", "get", "serve"]);
}

#[test]
fn what_the_tape_lacks_is_still_said() {
    let mut script = Script::default();
    let unwoven = Type { id: 90, name: "lib.Native".into(), is_unwoven: true, ..Type::default() };
    let (class, name, excluded_as) = ("lib.Log".into(), "debug".into(), vec!["lib.Log".into()]);
    script.builder.define(unwoven).define(Method { id: 91, class, name, excluded_as, ..Method::default() });
    script.builder.define(Process { options: vec!["record-lambdas=false".into()], ..Process::default() });
    script.builder.define(Note::of_loss(Lack::Code, "lib.Huge is not recorded"));
    script.builder.define(Note::of_loss(Lack::MarkedCalls, "max-calls was reached"));
    script.begin_test("limited", SpanOutcome::Passed);
    script.event(Code::LOSS, LossReason::MaxCalls as u32, &[long(5)]).leave(&[]);
    script.begin_test("whole", SpanOutcome::Passed).leave(&[]).begin_test("discarded", SpanOutcome::Passed).leave(&[]);
    script.builder.define(Verdicts { below: 4, spared: vec![1, 2], count: 1, ..Verdicts::default() });

    let tapes = exported(&mut script, "--test limited");
    let said = tapes.run("tree small.tape --method test,Native.read,Log.debug --json").1;
    for gap in ["lib.Native", "exclude-methods", "record-lambdas", "lib.Huge", "max-calls", "keep discarded 1 "] {
        assert!(said.contains(gap), "{gap}: {said}");
    }
    tapes.text("export a.tape --test whole --out whole.tape");
    assert!(!content(&tapes, "whole.tape").contains("max-calls"));
    tapes.text("export a.tape --out all.tape");
    assert_eq!(tapes.fields("tree all.tape", "id"), ["1.1", "2.1"]);
}

#[test]
fn a_commit_is_known_as_one_though_another_test_prepared_the_statement() {
    let mut script = Script::default();
    let (connection, statement) = (script.object("lib.Conn", 3), script.object("lib.Stmt", 4));
    script.begin("main").call(PREPARE, &[connection.clone(), text("select 1")], &[statement]);
    script.begin("main").call("lib.Conn.commit()V", &[connection], &[]);
    let tapes = exported(&mut script, "--recording 2");
    assert!(
        content(&tapes, "small.tape").contains("prepareStatement") && !content(&tapes, "small.tape").contains("select")
    );
}

#[test]
fn a_trimmed_and_unclosed_recording_says_so_on_a_closed_tape() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.main", &[]);
    for number in 0..100 {
        script.call("app.Shop.add", &[int(number)], &[]).builder.flush();
    }
    let (whole, mut bytes) =
        (Tape::from_bytes(script.builder.bytes().to_vec()).unwrap(), TapeHeader::new(1).to_bytes());
    let note = Some(Note::of_loss(Lack::Recordings, "max-size was reached").up_to(RecordingId(1)));
    whole.write_trimmed(&Bounds { bytes: whole.length() / 4, note, ..Bounds::default() }, &mut bytes).unwrap();
    bytes.extend(b"neither a chunk nor the beginning of one");
    let tapes = TapeFolder(tempfile::tempdir().unwrap());
    fs::write(tapes.0.path().join("a.tape"), bytes).unwrap();

    tapes.text("export a.tape --recording 1 --out small.tape");
    let left = tapes.fields("tree small.tape", "method").len() - 1;
    assert!(tapes.text("tree small.tape --all").contains(&format!("{} older calls dropped", 100 - left)));
    assert_eq!(tapes.fields("info small.tape", "complete unfinished_recordings"), ["true 1"]);
    let problems = tapes.fields("info small.tape", "problems").concat();
    assert!(["max-size", "was not closed", "damaged"].iter().all(|it| problems.contains(it)), "{problems}");
}

#[test]
fn of_a_directory_one_tape_must_have_the_calls() {
    let tapes = suite().saved();
    let mut other = Script::default();
    other.begin_test("removes", SpanOutcome::Failed).leave(&[]).save(&tapes.0.path().join("b.tape"));
    let (status, _, refusal) = tapes.run("export . --failed --out both.tape");
    assert!(status == 2 && refusal.contains("a.tape and ./b.tape"), "{refusal}");
    tapes.text("export . --test removes --format tape --out small");
    assert_eq!(tapes.fields("tree small", "id"), ["1.1"]);
}

#[test]
fn a_refused_export_writes_and_replaces_nothing() {
    let tapes = exported(&mut suite(), "--failed");
    let path = |name: &str| tapes.0.path().join(name);
    fs::copy(path("a.tape"), path("copy.bin")).unwrap();
    fs::write(path("begun.tape"), "").unwrap();
    let files = || fs::read_dir(&tapes.0).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap()).collect::<Vec<_>>();
    let before = files();
    for (words, status, reason) in [
        ("--out a.tape", 2, "replaces neither"),
        ("--out small.tape", 2, "replaces neither"),
        ("--out begun.tape", 2, "replaces neither"),
        ("--format tape --out copy.bin", 2, "replaces neither"),
        ("--format folded --out new.tape", 2, "replaces neither"),
        ("--method add --app --out new.tape", 2, "cannot take --method or --app"),
        ("--thread main --from 1us --to 1s --out new.tape", 2, "cannot take --thread or --from or --to"),
        ("--call 3.2 --out new.tape", 2, "use --call 3.1"),
        ("--recording 3,999 --out new.tape", 2, "a.tape has no calls in recording 999;"),
        ("--recording 90-99,1-50 --out new.tape", 2, "a.tape has no calls in recordings 90-99;"),
        ("--test nowhere --out new.tape", 1, "no call passes"),
    ] {
        let (actual, _, stderr) = tapes.run(&format!("export a.tape {words}"));
        assert!(actual == status && stderr.contains(reason) && files() == before, "{words}: {stderr}");
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path("small.tape").metadata().unwrap()) & 0o777, 0o600);
}
