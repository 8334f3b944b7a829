//! Trees, profiles and copies of a tape on which a budget has only counted some calls.

use std::collections::HashSet;
use std::fs;

use calltape_format::definition::{DefinitionId, SpanOutcome};
use calltape_format::{Bounds, MethodId, SiteId, Tape, TapeHeader};

use crate::script::{Script, TapeFolder, int};

const ADD: &str = "app.Cart.add(I)V";
const READ: &str = "lib.Tokeniser.read";

/// Call 1.4 is late, and lasts 502 µs from its entry.
fn shop() -> TapeFolder {
    let mut script = Script::of_process("app.Main");
    let cart = script.object("app.Cart", 1);
    script.begin_test("fills", SpanOutcome::Passed).enter(ADD, &[cart.clone(), int(7)]).call(READ, &[], &[]).leave(&[]);
    script.count_calls(&[(READ, 48_000), (ADD, 5)]).builder.flush();
    script.count_calls(&[("lib.Buffer.fill", 90_000), (READ, 211)]).count_writes("total", 900).count_throws(3);
    script.enter_late(ADD, 2).wait(500).write(&cart, "size", int(1)).leave(&[]).leave(&[]);
    script.begin_test("idles", SpanOutcome::Passed).call(READ, &[], &[]).leave(&[]).saved()
}

#[test]
fn counts_that_follow_each_other_are_one_row_and_a_late_call_says_what_it_lacks() {
    let tapes = shop();
    let rows = [
        "├─ … 48,211 more calls of Tokeniser.read, and 90,005 of 2 other methods",
        "├─ … 900 more writes to Cart.total",
        "├─ … 3 more throws or catches",
        "1.4 └─ Cart.add(past the budget: arguments missing)",
    ];
    for words in ["tree a.tape --call 1", "tree a.tape --call 1 --all", "tree a.tape --call 1 --hide nothing"] {
        assert_eq!(tapes.rows(words)[3..7], rows, "{words}");
        assert!(tapes.text(words).contains("≥502 µs"), "{words}");
    }
    assert_eq!(tapes.fields("tree a.tape --call 1", "late"), ["-", "-", "-", "true"]);
    assert!(tapes.text("show a.tape 1.4").contains("at least 502 µs"));
    assert!(tapes.text("export a.tape --format mermaid").contains("… 900 more writes to Cart.total"));
}

#[test]
fn exports_mark_counts_and_late_calls() {
    let tapes = shop();
    for (file, words) in
        [("a.pftrace", "… 900 more writes to Cart.total"), ("a.otlp", "calltape.late"), ("a.parquet", "late")]
    {
        assert!(tapes.run(&format!("export a.tape --out {file}")).2.contains("138,216 calls only counted"), "{file}");
        assert!(String::from_utf8_lossy(&fs::read(tapes.0.path().join(file)).unwrap()).contains(words), "{file}");
    }
}

#[test]
fn json_and_show_list_all_counted_methods() {
    let tapes = shop();
    let all = "… 48,211 more calls of Tokeniser.read, 90,000 of Buffer.fill, 5 of Cart.add";
    assert!(tapes.text("show a.tape 1").contains(all));
    let fields = "events/0/reason events/0/calls events/0/counted/methods/2/method events/0/counted/methods/2/calls \
                  events/1/counted/sites/0/writes events/2/counted/throws";
    assert_eq!(tapes.fields("show a.tape 1", fields), ["budget 138216 add 5 900 3"]);
}

#[test]
fn app_keeps_only_the_counts_of_own_methods() {
    let mut script = Script::of_process("app.Main");
    script.begin("main").enter("app.Main.main", &[]).enter("lib.Parser.parse", &[]);
    for _ in 0..50 {
        script.enter("lib.Parser.step", &[]).count_calls(&[(READ, 9), ("app.Item.set", 2)]).leave(&[]);
    }
    let tapes = script.leave(&[]).count_calls(&[(READ, 9)]).leave(&[]).saved();
    let rows =
        ["1.2 └─ Parser.parse()", "├─ … 1 call folded", "├─ … 100 more calls of Item.set", "└─ … 49 calls folded"];
    assert_eq!(tapes.rows("tree a.tape --app")[1..], rows);
}

#[test]
fn repeats_fold_across_the_counts_between_them() {
    let mut script = Script::of_process("app.Main");
    script.begin("main").enter("app.Main.main", &[]);
    (0..20).for_each(|item| _ = script.call("app.Till.ring", &[int(item)], &[]).count_calls(&[("app.Item.get", 10)]));
    let rows = script.leave(&[]).saved().rows("tree a.tape --app");
    let folded = ["├─ … 16 more like these: Till.ring (16 calls)", "├─ … 170 more calls of Item.get"];
    assert_eq!(rows[2..4], folded);
    assert_eq!(rows[4..].iter().filter(|row| row.ends_with("10 more calls of Item.get")).count(), 3);
    assert_eq!(rows.len(), 10);
}

#[test]
fn stats_has_counted_calls_in_any_scope_and_no_late_call_in_its_percentiles() {
    let tapes = shop();
    let fields = "name calls counted_calls late_calls max_ns slowest";
    let stats = |filter: &str| tapes.fields(&format!("stats a.tape --sort calls {filter}"), fields);
    let rows = [
        "lib.Buffer.fill 90000 90000 0 0 ",
        "lib.Tokeniser.read 48213 48211 0 1000 1.3",
        "app.Cart.add 7 5 1 3000 1.2",
    ];
    assert_eq!(stats("--by method")[..3], rows);
    assert_eq!(stats("--method Cart.add"), rows[2..]);
    assert_eq!(stats("--test idles --method read"), ["lib.Tokeniser.read 1 0 0 1000 2.2"]);
    assert_eq!(stats("--call 1.2 --method read"), ["lib.Tokeniser.read 1 0 0 1000 1.3"]);
    assert_eq!(stats("--from 6us --method fill"), rows[..1]);
    assert_eq!(stats("--from 100us --method read"), ["lib.Tokeniser.read 1 0 0 1000 2.2"]);
    assert!(tapes.text("stats a.tape").contains("CALLS includes 138,216 that the budget only counted"));
}

#[test]
fn info_summary_and_tail_tell_counted_calls_from_recorded_ones() {
    let tapes = shop();
    assert_eq!(tapes.fields("info a.tape", "calls counted_calls"), ["6 138216"]);
    assert!(tapes.text("info a.tape").contains("138,216 more calls, past the budget"));
    assert!(tapes.text("summary a.tape").contains("6 calls in 2 recordings, and 138,216 more only counted"));
    assert_eq!(tapes.fields("tail a.tape --all", "calls counted_calls"), ["4 138216", "2 -"]);
    let whole = Script::of_process("app.Main").begin("main").call(READ, &[], &[]).saved();
    assert_eq!(whole.fields("info a.tape", "counted_calls"), ["0"]);
}

#[test]
fn an_excerpt_keeps_counts_and_late_calls_and_their_note_only_with_them() {
    let tapes = shop();
    tapes.run("export a.tape --test fills --redact pin --out fills.tape");
    assert_eq!(tapes.rows("tree fills.tape"), tapes.rows("tree a.tape --test fills"));
    assert_eq!(tapes.fields("info fills.tape", "counted_calls"), ["138216"]);
    tapes.run("export a.tape --test idles --out idles.tape");
    assert_eq!(tapes.fields("info idles.tape", "problems"), ["[]"]);
}

#[test]
fn trimming_keeps_an_open_late_call_and_the_definitions_that_only_counts_use() {
    let mut script = Script::of_process("app.Main");
    script.begin("main").enter("app.Main.main", &[]).enter_late(ADD, 2);
    for chunk in 0..50 {
        (0..20).for_each(|call| _ = script.call("app.Till.ring", &[int(chunk * 20 + call)], &[]));
        script.builder.flush();
    }
    let tapes = script.count_calls(&[(READ, 5)]).count_writes("total", 2).leave(&[]).leave(&[]).saved();
    let (path, mut bytes) = (tapes.0.path().join("a.tape"), TapeHeader::new(1).to_bytes());
    let whole = Tape::open(&path).unwrap();
    let ids = (0..100).flat_map(|id| [DefinitionId::Method(MethodId(id)), DefinitionId::Site(SiteId(id))]);
    let retired: HashSet<_> = ids.collect();
    whole.write_trimmed(&Bounds { bytes: whole.length() / 4, retired, ..Bounds::default() }, &mut bytes).unwrap();
    fs::write(path, bytes).unwrap();
    let tree = tapes.text("tree a.tape --all");
    for row in [
        "older calls dropped",
        "Cart.add(past the budget",
        "5 more calls of Tokeniser.read",
        "2 more writes to Cart.total",
    ] {
        assert!(tree.contains(row), "{row}: {tree}");
    }
}
