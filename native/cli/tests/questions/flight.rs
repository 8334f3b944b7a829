//! Custom events, what the JVM was doing, and tapes that are still growing.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::definition::Frame;
use calltape_format::event::HandOffKind;
use calltape_format::{Gain, RecordingId, Tape, Verdicts};
use calltape_query::Filter;
use calltape_query::questions::tail::{News, Tail};

use crate::script::{NULL, Script, int, long, text};

/// On the thread `main`, and in microseconds.
fn activity(name: &str, start: i64, duration: u64, field: (&str, &str)) -> Activity {
    Activity {
        name: name.to_owned(),
        start_unix_ns: start * 1000,
        duration_ns: duration * 1000,
        thread_id: 4,
        thread_name: "main".to_owned(),
        fields: vec![Field { name: field.0.to_owned(), value: Some(FieldValue::Text(field.1.to_owned())) }],
        frames: Vec::new(),
    }
}

/// A recording with two events, an event outside any, and one from JFR.
fn shop() -> Script {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.order", &[]).custom("placed", NULL, int(7));
    let ticket = script.hand_off(HandOffKind::Task);
    script.begin_task(ticket, "pool").enter("lib.Job.run", &[]).custom("shop.paid", long(2000), text("a\u{1b}b"));
    script.leave(&[]).leave(&[]).back_to(1).leave(&[]);
    script.begin("timer").enter("dev.calltape.Calltape.event", &[]).custom("tick", NULL, int(1)).leave(&[]);
    script
        .builder
        .activity(&[activity("app.Login", 20, 0, ("user", "ann")), activity("jdk.GCPhasePause", 3, 1, ("name", "GC"))]);
    script
}

#[test]
fn events_are_rows_of_the_tree_and_of_their_own_list() {
    let tapes = shop().saved();
    let rows = [
        "1.1 Shop.order()",
        "├─ event placed(id: 7)",
        "2.2 └─ [task on pool after 1.0 µs] Job.run()",
        "└─ event shop.paid(id: \"a\\u001bb\") took 2.0 µs",
    ];
    assert_eq!([tapes.rows("tree a.tape"), tapes.rows("tree a.tape --app")], [rows; 2]);
    assert_eq!(tapes.fields("tree a.tape", "events/0/name events/0/fields/id/text")[0], "placed 7");
    assert_eq!(
        tapes.fields("events a.tape", "name source call thread duration_ns"),
        [
            "placed calltape 1.1 main null",
            "shop.paid calltape 2.2 pool 2000",
            "tick calltape null timer null",
            "app.Login jfr null main null"
        ]
    );
    let names = |filter: &str| tapes.fields(&format!("events a.tape {filter}"), "name").join(" ");
    let filters = ["--name paid", "--name jdk.GC*", "--name *", "--call 1", "--thread timer", "--min-duration 1us"];
    assert_eq!(
        filters.map(names),
        ["shop.paid", "jdk.GCPhasePause", "placed shop.paid tick app.Login", "placed shop.paid", "tick", "shop.paid"]
    );
    assert_eq!(tapes.run("events a.tape --name pai").0, 1);
    assert!(tapes.run("events a.tape").1.contains("app.Login(user: \"ann\")"));
    assert_eq!(tapes.fields("find a.tape 7 --in event", "id"), ["1.1"]);
    assert_eq!(
        [tapes.fields("list a.tape", "id calls"), tapes.fields("summary a.tape", "info/recordings calls")],
        [["1.1 2"], ["1 2"]]
    );
}

#[test]
fn show_says_what_held_a_call_up() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.orderLater", &[]).wait(97).suspend(100, "io").wait(99).leave(&[]);
    script.builder.activity(&[
        activity("jdk.JavaMonitorEnter", 10, 30, ("monitorClass", "app.Stock")),
        activity("jdk.JavaMonitorEnter", 50, 10, ("monitorClass", "app.Till")),
        Activity { thread_id: 0, ..activity("jdk.GCPhasePause", 290, 50, ("name", "GC Pause")) },
        activity("jdk.ThreadSleep", 0, 3, ("", "")),
        Activity { thread_id: 2, ..activity("jdk.ThreadPark", 0, 310, ("", "")) },
        // Its first thread had gone on to other work.
        activity("jdk.FileRead", 120, 50, ("path", "/a")),
        Activity { thread_id: 2, ..activity("jdk.FileRead", 210, 5, ("path", "/b")) },
    ]);
    let shown = script.saved().run("show a.tape 1").1;
    let expected = "Held up     40 µs in 2 lock waits (app.Stock)\n            10 µs in 1 GC pause (GC Pause)\n            5.0 µs in 1 file I/O call (/b)\n";
    assert!(shown.contains(expected), "{shown}");
}

#[test]
fn samples_make_a_profile() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.order", &[]).wait(50).leave(&[]);
    assert!(Script::default().saved().run("stats a.tape --samples").2.contains("record with jfr=true"));
    let sample = |start, frames: &[&str]| {
        let frame = |name: &&str| {
            name.rsplit_once('.').map(|(class, method)| Frame {
                class: class.into(),
                method: method.into(),
                ..Frame::default()
            })
        };
        Activity {
            frames: frames.iter().filter_map(frame).collect(),
            ..activity("jdk.ExecutionSample", start, 0, ("", ""))
        }
    };
    script.builder.activity(&[
        sample(10, &["java.util.Arrays.sort", "java.util.Arrays.sort", "app.Shop.order"]),
        sample(20, &["java.util.Arrays.sort", "app.Shop.order"]),
        sample(30, &["app.Shop.order"]),
        sample(90, &["java.lang.String.hashCode"]),
    ]);
    let (tapes, fields) = (script.saved(), "name own self_samples total_samples of_samples");
    assert_eq!(
        tapes.fields("stats a.tape --samples", fields),
        ["java.util.Arrays.sort false 2 2 4", "app.Shop.order true 1 3 4", "java.lang.String.hashCode false 1 1 4"]
    );
    assert_eq!(
        tapes.fields("stats a.tape --samples --call 1 --by package --sort total", fields),
        ["app true 1 3 3", "java.util false 2 2 3"]
    );
}

#[test]
fn tail_tells_all_of_a_closed_tape_and_ends() {
    let tapes = shop().saved();
    assert_eq!(
        tapes.fields("tail a.tape", "kind id calls name call"),
        [
            "event - - placed 1.1",
            "event - - shop.paid 2.2",
            "recording 1.1 2 - -",
            "event - - tick null",
            "event - - app.Login null"
        ]
    );
    assert_eq!(tapes.fields("tail a.tape --method Job.run", "id name"), ["- shop.paid", "2.2 -"]);
    assert_eq!(tapes.fields("tail a.tape --name tick", "name"), ["tick"]);
    assert_eq!(tapes.run("tail a.tape --new --json"), (0, String::new(), String::new()));
    assert!(tapes.run("tail b.tape").2.contains("there is no such file"));
}

#[test]
fn tail_follows_a_tape_as_it_grows() {
    let mut script = Script::default();
    script.begin("old").call("app.Shop.stale", &[], &[]).begin("main").enter("app.Shop.slow", &[]).builder.flush();
    let first = script.wait(20_000_000).begin("other").call("app.Shop.quick", &[], &[]).builder.flush();
    let second = script.back_to(2).custom("halfway", NULL, int(1)).builder.flush();
    let (bytes, tapes) = (script.leave(&[]).builder.close(), Script::default().saved());
    let path = tapes.0.path().join("live.tape");
    let mut file = File::create(&path).unwrap();
    calltape_system::lock(&file).unwrap();
    file.write_all(&bytes[..first]).unwrap();

    let mut command = Command::new(env!("CARGO_BIN_EXE_calltape"));
    let mut tail = command.arg("tail").arg(&path).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(tail.stdout.take().unwrap()).lines().skip(1).map(Result::unwrap);
    assert!(lines.next().unwrap().ends_with("Shop.quick()"));
    file.write_all(&bytes[first..second + 5]).unwrap();
    assert!(lines.next().unwrap().ends_with("halfway(id: 1)"));
    file.write_all(&bytes[second + 5..]).unwrap();
    assert!(lines.next().unwrap().ends_with("Shop.slow()"));
    assert!(lines.next().is_none() && tail.wait().unwrap().success());
}

#[test]
fn tail_tells_nothing_twice_when_a_trim_brings_old_chunks_again() {
    let mut script = Script::default();
    script.begin("main").call("app.Shop.quick", &[], &[]).begin("main").enter("app.Shop.slow", &[]);
    script.custom("first", NULL, int(1)).builder.flush();
    let before = Tape::from_bytes(script.builder.bytes().to_vec()).unwrap();
    let after = Tape::from_bytes(script.custom("second", NULL, int(2)).leave(&[]).builder.close()).unwrap();
    let (mut tail, mut told) = (Tail::new(Filter::default(), None), Vec::new());
    for tape in [before, after] {
        tail.start_after(&tape, std::iter::empty()).unwrap();
        let gain = Gain { events: tape.event_chunks().collect(), ..Gain::default() };
        let note = |_: &_, news| {
            told.push(match news {
                News::Ended(top, _) => top.recording.id.0.to_string(),
                News::Event(event) => event.name,
                News::Outlasted(..) => unreachable!("nothing is handed over"),
            });
            Ok(())
        };
        tail.tell(&tape, &gain, note).unwrap();
    }
    assert_eq!(told, ["1", "first", "second", "2"]);
}

#[test]
fn a_tape_without_calls_says_what_it_has() {
    let mut script = Script::default();
    script.begin("timer").enter("dev.calltape.Calltape.event", &[]).custom("tick", NULL, int(1)).leave(&[]);
    script.builder.activity(&[activity("jdk.CPULoad", 1, 0, ("", ""))]);
    let tapes = script.saved();
    assert_eq!(tapes.run("summary a.tape").2, "calltape: a.tape has events but no calls; see calltape events a.tape\n");
    assert!(tapes.run("stats a.tape --samples").2.ends_with("it ran too briefly\n"));

    let mut script = Script::default();
    script.builder.define(Verdicts::opening(RecordingId(1))).define(Verdicts::discarding(RecordingId(1)));
    let tapes = script.begin("main").call("app.Shop.order", &[], &[]).saved();
    assert_eq!(
        tapes.run("tree a.tape").2,
        "calltape: a.tape has no recordings\ncalltape: keep discarded 1 recording\n"
    );
}
