//! An answer names what it could not see, and nothing else.

use calltape_format::RecordingId;
use calltape_format::definition::{Lack, Note, SpanOutcome, Type};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::value::{Scalar, Value};

use crate::script::{Script, TapeFolder, int, long, text};

const QUESTIONS: [&str; 9] = [
    "tree a.tape",
    "summary a.tape",
    "stats a.tape",
    "exceptions a.tape",
    "sql a.tape",
    "events a.tape",
    "find a.tape 7",
    "writes a.tape total",
    "object a.tape Cart@1",
];

/// The kinds of the gaps in the JSON. A person must be told of each too.
#[track_caller]
fn gaps(tapes: &TapeFolder, words: &str) -> Vec<String> {
    let ((status, stdout, stderr), (_, text, warnings)) = (tapes.run(&format!("{words} --json")), tapes.run(words));
    assert!(status < 2, "{words}: {stderr}");
    let told = text + &warnings;
    let last: serde_json::Value = serde_json::from_str(stdout.lines().last().unwrap_or("{}")).unwrap();
    let gaps = last["gaps"].as_array().cloned().unwrap_or_default();
    assert!(gaps.iter().all(|gap| told.contains(gap["text"].as_str().unwrap())), "{words}: {told}");
    gaps.iter().map(|gap| gap["kind"].as_str().unwrap().to_owned()).collect()
}

fn two_tests(in_second: impl FnOnce(&mut Script)) -> Script {
    let mut script = Script::of_process("app.Main");
    let cart = script.object("app.Cart", 1);
    script.begin_test("whole", SpanOutcome::Passed);
    script.enter("app.Cart.add(I)V", &[cart.clone(), int(7)]).write(&cart, "total", int(7)).leave(&[]).leave(&[]);
    in_second(script.begin_test("other", SpanOutcome::Passed).enter("app.Cart.clear", &[]));
    script.leave(&[]).leave(&[]);
    script
}

#[test]
fn a_loss_bears_on_each_question_about_its_test_alone() {
    let tapes = two_tests(|script| {
        script.event(Code::LOSS, LossReason::MaxDepth as u32, &[long(3)]);
        script.builder.define(Note::of_loss(Lack::MarkedCalls, "max-depth=2 was reached"));
    })
    .saved();
    for question in QUESTIONS {
        assert_eq!(gaps(&tapes, question), ["loss"], "{question}");
        assert_eq!(gaps(&tapes, &format!("{question} --test other")), ["loss"], "{question}");
        assert_eq!(gaps(&tapes, &format!("{question} --test whole")), [""; 0], "{question}");
    }
    assert!(tapes.run("exceptions a.tape").2.starts_with("calltape: no exception was recorded\n"));
    assert_eq!(
        tapes.run("exceptions a.tape --test whole").2,
        "calltape: no recorded call threw or caught an exception\n"
    );
}

#[test]
fn a_loss_of_recordings_spares_those_that_began_later() {
    let mut script = Script::of_process("app.Main");
    for _ in 0..2 {
        script.begin("main").enter("app.Shop.order", &[]).hand_off(HandOffKind::Task);
        script.leave(&[]);
    }
    script.builder.define(Note::of_loss(Lack::Recordings, "max-size=1m was reached").up_to(RecordingId(2)));
    let tapes = script.saved();
    assert_eq!(gaps(&tapes, "stats a.tape --call 1"), ["loss"]);
    assert_eq!(gaps(&tapes, "stats a.tape --call 3"), [""; 0]);
}

#[test]
fn a_name_that_is_on_no_tape_differs_from_one_without_a_hit() {
    let tapes = two_tests(|_| {}).saved();
    assert_eq!(gaps(&tapes, "list a.tape --method Cart.clear --test whole"), [""; 0]);
    assert_eq!(gaps(&tapes, "writes a.tape Cart.total --test other"), [""; 0]);
    for words in ["list a.tape --method Cart.claer", "writes a.tape Cart.totl", "tree a.tape --test third"] {
        assert_eq!(gaps(&tapes, words), ["unknown_name"], "{words}");
        assert_eq!(tapes.run(words).0, 1, "{words}");
    }
    assert!(tapes.run("list a.tape --method Cart.claer").2.contains("did you mean app.Cart.clear?"));

    let mut other = Script::of_process("app.Main");
    other.begin("main").call("app.Till.open", &[], &[]).save(&tapes.0.path().join("b.tape"));
    assert_eq!(gaps(&tapes, "list . --method Till.open"), [""; 0]);
}

#[test]
fn a_hidden_value_bears_only_on_questions_about_values() {
    let tapes = two_tests(|script| {
        script.call("app.Till.logIn", &[text("ada"), Value::Scalar(Scalar::Redacted)], &[]);
    })
    .saved();
    assert_eq!(gaps(&tapes, "find a.tape s3cret"), ["hidden"]);
    for words in ["find a.tape s3cret --in name", "find a.tape s3cret --test whole", "stats a.tape"] {
        assert_eq!(gaps(&tapes, words), [""; 0], "{words}");
    }
}

#[test]
fn rows_past_the_limit_are_a_gap_in_json() {
    let tapes = two_tests(|_| {}).saved();
    assert_eq!(tapes.fields("stats a.tape --limit 1", "gaps/0/kind"), ["rows"]);
}

fn heirs(mut script: Script) -> TapeFolder {
    let mut of = |name: &str, supertypes: &[&str], is_unwoven| {
        let supertypes = supertypes.iter().map(|&it| it.to_owned()).collect();
        script.instance(Type { name: name.to_owned(), supertypes, is_unwoven, ..Type::default() }, 1)
    };
    let (smtp, orders) = (of("app.Smtp", &["app.Mailer"], false), of("app.Orders", &["app.Base"], false));
    let (invoices, lambda) = (of("app.Invoices", &["app.Base"], false), of("app.Main$$Lambda", &["app.Alarm"], true));
    script.begin("main").enter("app.Main.main", &[lambda]).call("app.Smtp.send()V", &[smtp], &[]);
    script.call("app.Base.save()V", &[orders], &[]).call("app.Base.save()V", &[invoices], &[]).leave(&[]).saved()
}

#[test]
fn a_method_goes_by_the_types_of_its_receiver() {
    let tapes = heirs(Script::of_process("app.Main"));
    let ids = |method| tapes.fields(&format!("list a.tape --method {method}"), "id").join(" ");
    assert_eq!(["Mailer.send", "Orders.save", "Invoices.save", "Base.save"].map(ids), ["1.2", "1.3", "1.4", "1.3 1.4"]);
    assert_eq!(gaps(&tapes, "list a.tape --method Alarm.ring"), ["unknown_name", "unwoven"]);
}

#[test]
fn a_tape_without_supertypes_says_so_where_they_matter() {
    let mut script = Script::default();
    let smtp = script.object("app.Smtp", 1);
    let tapes = script.begin("main").call("app.Smtp.send()V", &[smtp], &[]).saved();
    assert_eq!(gaps(&tapes, "list a.tape --method Mailer.send"), ["unknown_name", "cut"]);
    assert_eq!(gaps(&tapes, "list a.tape --method Smtp.send"), [""; 0]);
}
