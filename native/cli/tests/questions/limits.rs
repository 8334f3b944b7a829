//! No limit of the command's own cuts an answer without a sign.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use calltape_format::Tape;
use calltape_query::browse::Weight;
use calltape_query::browse::flames::Flames;
use calltape_query::{Filter, Reader};
use serde_json::{Value, json};

use crate::script::{Script, TapeFolder, int};

fn one_call() -> Script {
    let mut script = Script::default();
    script.begin("main").call("app.Cart.add", &[int(7)], &[]);
    script
}

fn recursion(depth: usize) -> TapeFolder {
    let mut script = Script::default();
    (0..depth).fold(script.begin("main"), |script, _| script.enter("app.Sum.down", &[]));
    (0..depth).fold(&mut script, |script, _| script.leave(&[])).saved()
}

/// Runs the command under a `ulimit`.
fn limited(tapes: &TapeFolder, limit: &str, words: &str, input: &str) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit {limit} && exec \"$0\" {words}"), env!("CARGO_BIN_EXE_calltape")]);
    command.current_dir(&tapes.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// Within 200 MB: whether the tool failed, and its text.
fn ask_mcp(tapes: &TapeFolder, tool: &str, arguments: Value) -> (bool, String) {
    let request = json!({ "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } });
    let output = limited(tapes, "-d 200000", "mcp .", &format!("{request}\n"));
    assert!(output.status.success(), "{tool}: {}", output.status);
    let result = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["result"];
    (result["isError"] == true, result["content"][0]["text"].as_str().unwrap().to_owned())
}

#[test]
fn few_file_handles_read_all_tapes() {
    let tapes = one_call().saved();
    for number in 1..500 {
        fs::copy(tapes.0.path().join("a.tape"), tapes.0.path().join(format!("{number}.tape"))).unwrap();
    }
    for (limit, words) in [("-n 64", "list ."), ("-n 64", "find . 7"), ("-n 16", "tree ."), ("-n 16", "info .")] {
        let Output { status, stdout, stderr } = limited(&tapes, limit, &format!("{words} --json"), "");
        let rows = String::from_utf8(stdout).unwrap().lines().count();
        assert_eq!((status.code(), rows, stderr.len()), (Some(0), 500, 0), "{words}");
    }
}

#[test]
fn tapes_that_few_file_handles_keep_apart_are_said_to_be() {
    let tapes = TapeFolder(tempfile::tempdir().unwrap());
    for number in 0..20 {
        let mut script = Script::default();
        script.begin("main").enter("app.Shop.call", &[]).request(number, false).leave(&[]);
        script.save(&tapes.0.path().join(format!("{number}.tape")));
    }
    let stderr = String::from_utf8(limited(&tapes, "-n 16", "tree .", "").stderr).unwrap();
    assert!(stderr.ends_with("of the tapes at once; raise ulimit -n\n"), "{stderr}");
    assert_eq!(tapes.run("tree .").2, "");
}

#[test]
fn a_tape_that_cannot_be_read_is_an_error_after_the_answer() {
    let tapes = one_call().saved();
    let bad = tapes.0.path().join("bad.tape");
    let check = || {
        let questions = ["list .", "info .", "summary .", "tree .", "stats .", "find . 7", "export . --format folded"];
        for words in questions.into_iter().chain(["find . coffee", "exceptions .", "writes . total"]) {
            let (status, stdout, stderr) = tapes.run(words);
            assert!(status == 2 && stderr.contains("incomplete: cannot read ./bad.tape"), "{words}: {stderr}");
            assert_eq!(!stdout.is_empty(), questions.contains(&words), "{words}");
        }
        let (is_error, text) = ask_mcp(&tapes, "list", json!({}));
        assert!(is_error && text.contains("bad.tape") && text.contains("Cart.add(7)"), "{text}");
    };
    fs::write(&bad, "hello").unwrap();
    check();
    fs::remove_file(&bad).unwrap();
    std::os::unix::fs::symlink("gone", &bad).unwrap();
    check();
}

#[test]
fn the_path_of_a_deep_hit_begins_at_its_root() {
    let mut script = Script::default();
    let deep = (0..450).fold(script.begin("main"), |script, _| script.enter("app.Sum.down", &[]));
    let tapes = (0..451).fold(deep.enter("app.Sum.end", &[]), |script, _| script.leave(&[])).saved();
    let hit: serde_json::Value = tapes.text("find a.tape Sum.end --json").parse().unwrap();
    let path = hit["path"].as_array().unwrap();
    assert_eq!([&path[0]["id"], &path[1]["id"], &path[199]["id"]], ["1.1", "1.252", "1.450"]);
}

#[test]
fn a_folded_tree_says_where_its_levels_end() {
    let tapes = recursion(450);
    for how in ["--app", "--hide other"] {
        let tree = tapes.run(&format!("tree a.tape --all {how}")).1;
        assert!(tree.contains("… 250 calls deeper than 200 levels; go on with --call 1.200"), "{how}");
    }
    assert_eq!(tapes.fields("tree a.tape --app --call 1.200", "folded calls first").last().unwrap(), "depth 51 1.400");
    assert!(!recursion(200).text("tree a.tape --all --app").contains('…'));
}

#[test]
fn stacks_that_are_cut_end_in_a_frame_that_says_so() {
    let tapes = recursion(1500);
    // Each of the 500 deepest calls has two events, a microsecond apart.
    let last = format!("{}[deeper_than_1000_calls] 999000", "app/Sum.down;".repeat(1000));
    assert!(tapes.run("export a.tape --format folded").1.lines().last() == Some(&last));
    assert!(tapes.run("export a.tape --format flamegraph").1.contains("[deeper_than_1000_calls]"));
    assert!(!recursion(1000).text("export a.tape --format folded").contains('['));
}

#[test]
fn the_viewers_flames_end_in_one_for_the_deeper_calls() {
    let (tapes, mut flames) = (recursion(450), Flames::new(false, None));
    let gaps = flames
        .add(&Reader::new(Tape::open(&tapes.0.path().join("a.tape")).unwrap()), &Filter::default(), &mut |_| ())
        .unwrap();
    assert!(gaps.is_empty());
    let last = flames.picture(Weight::Calls).pop().unwrap();
    assert_eq!((last.name.as_str(), last.calls, last.longest.as_deref()), ("… deeper calls", 50, Some("1.401")));
}

#[test]
fn the_rows_of_a_tool_are_bounded_however_their_count_is_written() {
    let tapes = one_call().saved();
    let [most, more] = ["1k", "1,001"].map(|limit| ask_mcp(&tapes, "list", json!({ "limit": limit })));
    assert!(!most.0 && most.1.contains("Cart.add(7)"), "{most:?}");
    assert_eq!(more, (true, "limit may be 1000 at most".to_owned()));
}

#[test]
fn a_huge_pattern_is_refused_in_little_memory_and_few_words() {
    let tapes = one_call().saved();
    let parameters = [
        "list method",
        "list test",
        "list thread",
        "tree hide",
        "stats of",
        "events name",
        "writes field",
        "find text",
    ];
    for (tool, parameter) in parameters.map(|it| it.split_once(' ').unwrap()) {
        for pattern in ["k".repeat(1_000_000), "*,".repeat(500_000)] {
            let (is_error, text) = ask_mcp(&tapes, tool, json!({ parameter: pattern }));
            assert!(is_error && text.len() < 400 && text.contains("at most"), "{tool} {parameter}: {}", text.len());
        }
    }
    let flags = ["diff a.tape --against", "tail a.tape --name", "run --methods", "start 1 --methods", "object a.tape"];
    for words in flags {
        let (status, _, stderr) = tapes.run(&format!("{words} {}", "k".repeat(100_000)));
        assert!(status == 2 && stderr.len() < 400 && stderr.contains("kkk…"), "{words}: {}", stderr.len());
    }
    assert!(tapes.run(&format!("list a.tape --method {}", "*,".repeat(4000))).2.contains("500 names at most"));
}
