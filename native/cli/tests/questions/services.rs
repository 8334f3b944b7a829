//! Several tapes, and the requests between them.

use calltape_format::event::HandOffKind;

use crate::script::{NULL, Script, TapeFolder, int, text};

/// The client asks twice with one header. The server's `main` has handed off its dispatcher, and it fails the second time.
fn client_and_server() -> TapeFolder {
    let (mut client, mut server) = (Script::of_process("app.Client"), Script::of_process("app.Server"));
    client.wait(10).begin("main").enter("app.Client.main", &[]);
    for item in ["tea", "mud"] {
        client.enter("app.Client.ask", &[text(item)]).request(1, false).wait(98).leave(&[]);
    }
    client.leave(&[]).wait(100).begin("main").call("app.Client.close", &[], &[]);

    let failure = server.exception(0xe1, "no mud", &NULL);
    server.begin("main").enter("app.Server.main", &[]);
    let dispatcher = server.hand_off(HandOffKind::Thread);
    let ticket = server.leave(&[]).begin_task(dispatcher, "http").wait(13).hand_off(HandOffKind::Inline);
    server.begin_task(ticket, "http").request(1, true).enter("app.Server.handle", &[]);
    server.call("app.Server.price", &[], &[int(3)]).leave(&[]).leave(&[]).wait(100);
    server.begin("http").request(1, true).enter("app.Server.handle", &[]).throw(&failure);
    server.begin("timer").call("app.Server.sweep", &[], &[]);

    let tapes = TapeFolder(tempfile::tempdir().unwrap());
    client.save(&tapes.0.path().join("client.tape"));
    server.save(&tapes.0.path().join("server.tape"));
    tapes
}

#[test]
fn a_served_request_stands_once_under_the_call_that_sent_it() {
    let tapes = client_and_server();
    let calls = [
        "server:1.1 null - 1",
        "client:1.1 null - 6",
        "client:1.2 client:1.1 - 3",
        "server:3.2 client:1.2 request 2",
        "server:3.3 server:3.2 - 1",
        "client:1.3 client:1.1 - 2",
        "server:4.1 client:1.3 request 1",
        "server:5.1 null - 1",
        "client:2.1 null - 1",
    ];
    for words in ["tree .", "tree server.tape client.tape", "tree client.tape . --app"] {
        assert_eq!(tapes.fields(words, "id parent hand_off calls"), calls, "{words}");
    }
    let rows = [
        "client:1.2 Client.ask(\"tea\")",
        "server:3.2 └─ [served on http after 8.0 µs] Server.handle()",
        "server:3.3 └─ Server.price() → 3",
    ];
    for how in ["", " --all", " --app"] {
        assert_eq!(tapes.rows(&format!("tree . --call client:1.2{how}")), rows, "{how}");
    }
    assert_eq!(tapes.rows("tree . --call client:1.2 --depth 1"), rows[..2]);
    assert_eq!(tapes.fields("tree . --method handle --depth 0", "id"), ["server:3.2", "server:4.1"]);
    assert_eq!(tapes.fields("tree . --method ask,handle", "id").len(), 5);
}

#[test]
fn questions_follow_a_request() {
    let tapes = client_and_server();
    assert_eq!(tapes.fields("list .", "id"), ["server:1.1", "client:1.1", "server:4.1", "server:5.1", "client:2.1"]);
    assert_eq!(tapes.fields("exceptions . --call client:1.3", "origin/id"), ["server:4.1"]);
    assert_eq!(tapes.run("exceptions . --call client:1.2").0, 1);
    assert_eq!(
        tapes.fields("find client.tape server.tape --in result 3", "id path/0/id path/1/id path/2/id"),
        ["server:3.3 client:1.1 client:1.2 server:3.2"]
    );
    assert_eq!(tapes.fields("find . mud", "id"), ["client:1.3", "server:4.1"]);
    assert_eq!(
        tapes.fields("show . server:3.3", "ancestors/1/id ancestors/2/parent ancestors/2/hand_off"),
        ["client:1.2 client:1.2 request"]
    );
    assert_eq!(tapes.fields("show client.tape server.tape client:1.3", "events/0/served_by"), ["server:4"]);
}

#[test]
fn a_request_links_within_one_tape() {
    let mut script = Script::default();
    script.begin("main").enter("app.Test.run", &[]).call("app.Test.before", &[], &[]).request(1, false);
    script.begin("http").request(1, true).call("app.Server.handle", &[], &[]);
    let tapes = script.back_to(1).call("app.Test.after", &[], &[]).leave(&[]).saved();
    assert_eq!(
        tapes.fields("tree a.tape", "id parent hand_off"),
        ["1.1 null -", "1.2 1.1 -", "2.1 1.1 request", "1.3 1.1 -"]
    );
    assert_eq!(tapes.fields("find a.tape handle --call 1", "id"), ["2.1"]);
    assert_eq!(tapes.fields("list a.tape", "id calls"), ["1.1 4"]);
}

#[test]
fn a_word_that_is_no_tape_is_named() {
    let tapes = client_and_server();
    let cases = [
        ("tree client.tape 1.2", "to name a call, write --call 1.2"),
        ("list client.tape gone.tape", "cannot read gone.tape: there is no such file"),
        ("find client.tape green tea", "green is no tape"),
        ("show client.tape server.tape 1.1", "the id fits 2 tapes"),
    ];
    for (words, cause) in cases {
        let (status, _, stderr) = tapes.run(words);
        assert!(status == 2 && stderr.contains(cause), "{words}: {stderr}");
    }
}

/// Small trees are drawn ahead of their turn, and large ones are not.
#[test]
fn trees_of_several_tapes_come_in_the_order_of_time_whatever_their_size() {
    let (tapes, mut scripts) = (TapeFolder(tempfile::tempdir().unwrap()), <[Script; 3]>::default());
    let (mut elapsed, mut roots) = ([0; 3], Vec::new());
    for turn in 0..90 {
        let (tape, callees) = (turn * turn % 7 % 3, if turn % 20 == 5 { 600 } else { 1 });
        let script = scripts[tape].wait(turn as u64 * 2000 - elapsed[tape]).begin("main");
        script.enter("app.Shop.sell", &[int(turn as i32)]);
        (0..callees).fold(script, |script, _| script.call("app.Shop.add", &[], &[])).leave(&[]);
        elapsed[tape] = turn as u64 * 2000 + 3 + 2 * callees;
        roots.push(format!("Shop.sell({turn})"));
    }
    (0..).zip(&mut scripts).for_each(|(tape, script)| script.save(&tapes.0.path().join(format!("{tape}.tape"))));
    for (words, trees) in [("list .", 90), ("list . --limit 33", 33), ("tree . --all", 90), ("tree .", 10)] {
        let text = tapes.run(words).1;
        let shown: Vec<_> = text.split_whitespace().filter(|word| word.starts_with("Shop.sell")).collect();
        assert_eq!(shown, roots[..trees], "{words}");
    }
    assert!(tapes.run("list . --limit 33").1.ends_with("… 57 more; --all lists them\n"));
    assert_eq!(tapes.run("tree . --all").1.matches("\n\nRecording ").count(), 89);
}
