//! On a tape that `max-size` has trimmed, every count of calls is of those that are left.

use std::fs;

use calltape_format::definition::SpanOutcome;
use calltape_format::event::HandOffKind;
use calltape_format::{Bounds, Tape, TapeHeader};

use crate::script::{Script, TapeFolder, int};

pub fn work(script: &mut Script) {
    for chunk in 0..50 {
        (0..20).fold(&mut *script, |script, call| script.call("app.Shop.add", &[int(chunk * 20 + call)], &[]));
        script.builder.flush();
    }
}

/// Keeps the newest quarter.
pub fn trimmed(script: &mut Script) -> TapeFolder {
    let tapes = script.saved();
    let (path, mut bytes) = (tapes.0.path().join("a.tape"), TapeHeader::new(1).to_bytes());
    let whole = Tape::open(&path).unwrap();
    whole.write_trimmed(&Bounds { bytes: whole.length() / 4, ..Bounds::default() }, &mut bytes).unwrap();
    fs::write(path, bytes).unwrap();
    tapes
}

/// The tree is a root, `fill` and those of the 1,000 calls of `add` that are left.
fn assert_counts_agree(tapes: &TapeFolder) {
    let left = tapes.fields("tree a.tape", "method").iter().filter(|method| *method == "add").count();
    assert!((100..500).contains(&left), "{left}");
    assert_eq!(tapes.fields("tree a.tape", "calls")[..2], [left + 2, left + 1].map(|calls| calls.to_string()));
    for question in ["list a.tape", "info a.tape", "summary a.tape"] {
        assert_eq!(tapes.fields(question, "calls"), [(left + 2).to_string()], "{question}");
    }
    assert_eq!(tapes.fields("list a.tape --method fill", "calls"), [(left + 1).to_string()]);

    let screen = tapes.run("tree a.tape --rows 20").1;
    let share = |line: &str| line.strip_suffix('%')?.rsplit([' ', '<']).next()?.parse::<u32>().ok();
    assert_eq!(screen.lines().filter_map(share).max(), Some(100), "{screen}");
    let shown = screen.matches("Shop.add(").count();
    assert!(screen.contains(&format!("(+{} more)", left - shown)), "{screen}");
    assert!(
        tapes.run("tree a.tape --all").1.contains(&format!("{} older calls dropped", 1000 - left)),
        "the dropped have a row"
    );
}

#[test]
fn a_long_call_counts_the_calls_that_are_left() {
    let mut script = Script::default();
    work(script.begin("main").enter("app.Shop.main", &[]).enter("app.Shop.fill", &[]));
    assert_counts_agree(&trimmed(script.leave(&[]).leave(&[])));
}

/// A running test keeps its first events, and so its hand-off.
#[test]
fn a_long_branch_has_no_more_calls_than_its_tree() {
    let mut script = Script::default();
    let task = script.begin_test("fills", SpanOutcome::Unfinished).hand_off(HandOffKind::Task);
    script.builder.flush();
    work(script.begin_task(task, "pool").enter("app.Shop.fill", &[]));
    assert_counts_agree(&trimmed(script.leave(&[]).leave(&[]).back_to(1).leave(&[])));
}
