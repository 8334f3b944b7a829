//! Each request is a recording, on real servers. A client that is not recorded says what was asked and answered.

#[path = "servers_shared.rs"]
mod shared;

use std::collections::HashMap;
use std::env;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use calltape_integration_tests::{Finished, Jdk, Process, Program, Scenario, Tape, assert_like, calltape, text};
use serde_json::Value;

use crate::exports::{exported, with_python};

const STEPS: &str = "Orders.accept,Orders.price,Orders.answer";

pub fn scenarios() -> Vec<Scenario> {
    let servers = ["Jdk", "Jetty", "Netty", "Tomcat", "Undertow", "Vertx", "WebFlux"].map(|server| {
        Scenario::of(move |jdk: &Jdk| each_request_is_one_tree(jdk, server))
            .named(format!("servers::each_request_is_one_tree_on_{server}"))
    });
    let others = [
        with_python(Scenario::of(each_call_of_grpc_is_one_tree_under_its_client)),
        Scenario::of(each_client_is_linked_through_a_filter_that_wraps_the_request),
        with_python(Scenario::of(a_servlets_status_is_the_one_that_its_client_got)),
        Scenario::of(a_call_of_grpc_in_process_stays_under_its_caller),
        Scenario::of(a_body_that_comes_after_the_answer_is_its_requests),
        Scenario::of(a_path_that_netty_has_sent_is_no_secret),
        Scenario::of(the_frames_of_a_web_socket_are_no_requests),
        Scenario::of(questions_go_by_path_and_status),
        Scenario::of(what_fails_after_the_answer_does_not_explain_it),
        Scenario::of(an_error_that_is_only_passed_along_explains_the_answer),
        Scenario::of(keep_takes_a_status_and_a_caught_exception),
        Scenario::of(a_start_method_has_the_request_that_it_runs_in),
        with_python(Scenario::of(a_request_that_calls_two_start_methods_counts_once)),
        Scenario::of(propagate_keeps_the_callers_trace_and_its_sampled_flag),
        with_python(Scenario::of(the_start_methods_of_a_request_share_the_trace_that_one_sends_on)),
        Scenario::of(a_request_that_waits_for_its_answer_is_not_kept_alive),
        Scenario::of(a_start_method_that_calltape_calls_itself_starts_nothing),
        Scenario::of(a_secret_in_a_path_is_hidden_in_the_requests_calls_too),
        Scenario::of(attach_needs_no_start_method_and_tail_has_each_answer),
    ];
    servers.into_iter().chain(others).chain(shared::scenarios()).map(|it| it.since(17)).collect()
}

struct Server {
    program: Program,
    process: Process,
    port: String,
}

impl Server {
    fn start(jdk: &Jdk, name: &str, options: &[&str]) -> Self {
        let program = options.iter().fold(Program::server(jdk, &format!("On{name}")), |it, option| it.option(option));
        let process = program.start();
        Self::of(program, process)
    }

    fn of(program: Program, mut process: Process) -> Self {
        let port = process.await_output(" is open").split(' ').nth(1).unwrap().to_owned();
        Server { program, process, port }
    }

    fn client(&self, jdk: &Jdk, class: &str, arguments: &[&str]) -> Program {
        arguments.iter().fold(Program::server(jdk, class).argument(&self.port), |it, argument| it.argument(argument))
    }

    /// Returns each request with its status, sorted.
    fn load(&self, jdk: &Jdk, connections: &str, rounds: &str) -> Vec<String> {
        sorted(self.client(jdk, "Load", &[connections, rounds]).run_plain().text().lines().map(String::from))
    }

    /// Sends each part on one connection, and reads a line that begins as is given for it. Returns the last of those.
    fn talk(&self, parts: &[(&[u8], &[u8])]) -> String {
        let mut socket = TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap();
        let mut lines = BufReader::new(socket.try_clone().unwrap()).split(b'\n').map_while(Result::ok);
        let answers = parts.iter().map(|(part, start)| {
            socket.write_all(part).unwrap();
            lines.find(|line| line.starts_with(start)).unwrap_or_default()
        });
        answers.fold(String::new(), |_, answer| String::from_utf8_lossy(&answer).into())
    }

    /// Returns the request with its status, which is missing if the server hangs up.
    fn get(&self, path: &str) -> String {
        let answer = self.talk(&[(format!("GET {path} HTTP/1.1\r\nHost: shop\r\n\r\n").as_bytes(), b"HTTP")]);
        format!("GET {path} {}", answer.split(' ').nth(1).unwrap_or_default())
    }

    /// A filter's wrapper would print that it was asked.
    fn stop(self) -> Tape {
        fs::write(self.program.path("stop"), "").unwrap();
        let finished = self.process.finish();
        let complaints: Vec<_> = finished.complaints().into_iter().filter(|it| !it.starts_with("dumped to ")).collect();
        assert_eq!((finished.text(), complaints), (format!("port {} is open\n", self.port), vec![]));
        self.program.tape("run.tape")
    }
}

fn sorted(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

/// As `Load` prints them.
fn answers(rows: &[Value]) -> Vec<String> {
    let requests = rows.iter().map(|row| &row["request"]).filter(|it| it.is_object());
    sorted(requests.map(|it| format!("{} {} {}", text(&it["method"]), text(&it["path"]), it["status"])))
}

/// The ids that the steps of each recording took.
fn steps(tape: &Tape) -> HashMap<String, Vec<String>> {
    let mut steps = HashMap::<_, Vec<_>>::new();
    for step in tape.json(&format!("find Orders --in name --method {STEPS} --limit 100k")) {
        if let Some(call) = step["text"].as_str() {
            let id = call.split("(id: ").nth(1).unwrap().split([',', ')']).next().unwrap();
            steps.entry(text(&step["path"][0]["id"]).to_owned()).or_default().push(id.to_owned());
        }
    }
    steps
}

fn each_request_is_one_tree(jdk: &Jdk, name: &str) {
    let is_full = env::var_os("CALLTAPE_TEST_ALL").is_some() && ["Jetty", "Vertx", "WebFlux"].contains(&name);
    let server = Server::start(jdk, name, &[]);
    let mut asked = server.load(jdk, if is_full { "1000" } else { "20" }, "2");
    if ["Vertx", "WebFlux"].contains(&name) {
        asked = sorted([asked, server.load(jdk, "20", "http2")].concat());
    }
    let tape = server.stop();
    let (rows, mut steps) = (tape.json("list --limit 100k"), steps(&tape));
    assert_eq!(answers(&rows), asked);
    for row in rows.iter().filter(|row| row["request"].is_object()) {
        let id = text(&row["request"]["path"]).trim_start_matches("/orders/");
        assert_eq!(steps.remove(text(&row["id"])).unwrap_or_default(), [id; 3], "{row}");
    }
    assert_eq!(steps, HashMap::new());
    let leaks = tape.run("find hunter2");
    assert_eq!(leaks.status.code(), Some(1), "{}", String::from_utf8_lossy(&leaks.stdout));
}

/// The id of each order that was priced under a client's `ask` for it.
fn linked(client: &Tape, server: &Tape) -> Vec<String> {
    let ask = |question: &str| {
        let (name, rest) = question.split_once(' ').unwrap();
        let lines = Finished::of(calltape().arg(name).args([&client.path, &server.path]).args(rest.split(' '))).text();
        lines.lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>()
    };
    let roots = ask("tree --json --depth 1 --method ask");
    let is_asked_for = |price: &Value| {
        let id = text(&roots.iter().find(|it| it["id"] == price["path"][0]["id"])?["args"][1]["text"]);
        text(&price["text"]).contains(&format!("(id: {id})")).then(|| id.to_owned())
    };
    sorted(ask("find --json --method Orders.price price").iter().filter_map(is_asked_for))
}

fn each_call_of_grpc_is_one_tree_under_its_client(jdk: &Jdk) {
    let server = Server::start(jdk, "Grpc", &[]);
    let client = server.client(jdk, "OnGrpc", &["10"]).option("methods=OnGrpc.ask").record_alone();
    let tape = server.stop();
    let (rows, steps) = (tape.json("list"), steps(&tape));
    let served = rows.iter().filter(|row| row["request"]["path"] == "/shop.Orders/Price").map(|row| {
        let ids = &steps[text(&row["id"])];
        assert_eq!(*ids, [&*ids[0]; 3]);
        format!("{} {}", ids[0], text(&row["request"]["grpc_status"]))
    });
    assert_eq!(sorted(served), client.process.text().lines().collect::<Vec<_>>());
    let spans = exported(&tape, "otlp", "otlp").into_iter().filter(|it| it["rpc.method"] == "shop.Orders/Price");
    assert_eq!(
        sorted(spans.map(|it| text(&it["rpc.response.status_code"]).to_owned())),
        sorted(client.process.text().lines().map(|line| line.split(' ').nth(1).unwrap().to_owned()))
    );
    assert_eq!(linked(&client.tape, &tape), (0..10).map(|id| id.to_string()).collect::<Vec<_>>());
}

fn each_client_is_linked_through_a_filter_that_wraps_the_request(jdk: &Jdk) {
    for name in ["Jetty", "Undertow"] {
        let server = Server::start(jdk, name, &[]);
        let client = server.client(jdk, "Clients", &[]).option("methods=Clients.ask").record_alone();
        assert_eq!(client.process.text(), "2 200\n3 200\n4 200\n5 200\n");
        assert_eq!(linked(&client.tape, &server.stop()), ["2", "3", "4", "5"], "{name}");
    }
}

fn a_servlets_status_is_the_one_that_its_client_got(jdk: &Jdk) {
    for name in ["Jetty", "Tomcat", "Undertow"] {
        let server = Server::start(jdk, name, &[]);
        let endings = ["committed", "dispatch", "error", "redirect", "throw", "timeout"];
        let asked = endings.map(|ending| server.get(&format!("/endings/{ending}")));
        let tape = server.stop();
        assert_eq!(answers(&tape.json("list")), asked, "{name}");
        let span = exported(&tape, "otlp", "otlp").into_iter().find(|it| it["name"] == "GET /endings/timeout").unwrap();
        assert!(span["duration_ns"].as_u64() >= Some(400_000_000), "it lasts until its timeout of 500 ms: {span}");
    }
}

fn a_call_of_grpc_in_process_stays_under_its_caller(jdk: &Jdk) {
    let recorded = Program::server(jdk, "OnGrpc").argument("in-process").option("methods=OnGrpc.ask").record_alone();
    assert_eq!(recorded.process.text(), "2 OK, 3 OK\n");
    let (mut steps, roots) = (steps(&recorded.tape), recorded.tape.json("list"));
    let of_roots: Vec<_> = roots.iter().map(|root| steps.remove(text(&root["id"])).unwrap_or_default()).collect();
    assert_eq!(of_roots, [["2"; 3], ["3"; 3]]);
}

fn a_body_that_comes_after_the_answer_is_its_requests(jdk: &Jdk) {
    let server = Server::start(jdk, "Vertx", &[]);
    let head = b"POST /early HTTP/1.1\r\nHost: shop\r\nContent-Length: 3\r\n\r\n";
    server.talk(&[(head, b"HTTP"), (b"teaGET /orders/7 HTTP/1.1\r\nHost: shop\r\n\r\n", b"HTTP")]);
    let tape = server.stop();
    let (rows, steps) = (tape.json("list"), steps(&tape));
    assert_eq!(answers(&rows), ["GET /orders/7 200", "POST /early 202"]);
    let of_requests = rows.iter().filter(|row| row["request"].is_object()).map(|row| steps[text(&row["id"])].join(" "));
    assert_eq!(of_requests.collect::<Vec<_>>(), ["3", "7 7 7"]);
}

fn a_path_that_netty_has_sent_is_no_secret(jdk: &Jdk) {
    let server = Server::start(jdk, "Vertx", &[]);
    server.get("/relay");
    assert_eq!(answers(&server.stop().json("list")), ["GET /orders/12 200", "GET /relay 200"]);
}

fn the_frames_of_a_web_socket_are_no_requests(jdk: &Jdk) {
    let server = Server::start(jdk, "WebFlux", &[]);
    let upgrade = b"GET /echo HTTP/1.1\r\nHost: shop\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
        Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    // A text of four bytes, under a mask of zeros.
    let echo = server.talk(&[(upgrade, b"\r"), (b"\x81\x84\0\0\0\0tea\n", b"\x81")]);
    assert!(echo.ends_with("tea"), "{echo}");
    assert_eq!(answers(&server.stop().json("list")).len(), 1);
}

fn questions_go_by_path_and_status(jdk: &Jdk) {
    let server = Server::start(jdk, "WebFlux", &[]);
    let asked = server.load(jdk, "12", "1");
    let tape = server.stop();
    let those = |part: &str| asked.iter().filter(|it| it.contains(part)).cloned().collect::<Vec<_>>();
    for (filter, part) in [("--failed", " 500"), ("--status 4xx", " 404"), ("--request post", "POST")] {
        assert_eq!(answers(&tape.json(&format!("list {filter}"))), those(part), "{filter}");
    }
    assert_like(text(&tape.json("find /orders/7 --in request")[0]["text"]), "*POST /orders/7*200*");
    assert_eq!(tape.json("summary")[0]["statuses"], serde_json::json!({ "200": 8, "404": 2, "500": 2 }));
    assert_like(
        text(&tape.json("explain --request /orders/10")[0]["text"]),
        "GET /orders/10 failed with 500*IllegalStateException*order 10 is broken*",
    );

    let chain = tape.json("tree --app --request /orders/7");
    let names = chain.iter().filter_map(|call| call["method"].as_str());
    let names: Vec<_> =
        names.filter(|it| ["accept", "price", "answer", "map", "publishOn", "flatMap"].contains(it)).collect();
    assert_eq!(names, ["accept", "price", "answer"]);
}

fn what_fails_after_the_answer_does_not_explain_it(jdk: &Jdk) {
    let mut server = Server::start(jdk, "Jdk", &[]);
    assert_eq!(server.get("/twice"), "GET /twice 500");
    server.process.await_output("audited");
    fs::write(server.program.path("stop"), "").unwrap();
    server.process.finish();
    assert_like(
        text(&server.program.tape("run.tape").json("explain --request /twice")[0]["text"]),
        "*order 10 is broken*",
    );
}

fn an_error_that_is_only_passed_along_explains_the_answer(jdk: &Jdk) {
    let passed = "The last error that was passed along was";
    let cases = [
        ("made", format!("500. {passed} IllegalArgumentException: no such order"), "OnErrors.work"),
        ("parsed", format!("500. {passed} NumberFormatException: For input string: \"ten\""), "onNext"),
        ("late", format!("503. {passed} TimeoutException: Did not observe*"), "OnErrors.lambda"),
        ("recovered", format!("500. {passed} Error: the second"), "Mono.error"),
        ("wrapped", format!("502. {passed} ResponseStatusException*order 10 is broken"), "Orders.load"),
        ("thrown", "500. The last exception in own code was *order 10 is broken".to_owned(), "Orders.load"),
        ("unused", "503. The last exception in own code was *order 10 is broken".to_owned(), "Orders.load"),
        ("caught", "503. The last exception in own code was NumberFormatException*".to_owned(), "parseOrZero"),
        ("loading", "503. The last exception in own code was *order 10 is broken".to_owned(), "Orders.load"),
        ("meant", "503".to_owned(), "OnErrors.work"),
    ];
    let server = Server::start(jdk, "Errors", &[]);
    cases.iter().for_each(|(path, ..)| _ = server.get(&format!("/{path}")));
    fs::write(server.program.path("stop"), "").unwrap();
    server.process.finish();
    for (path, ending, row) in cases {
        let explanation = &server.program.tape("run.tape").json(&format!("explain --request /{path}"))[0];
        assert_like(text(&explanation["text"]), &format!("GET /{path} failed with {ending}"));
        assert!(explanation["rows"].to_string().contains(row), "{explanation}");
    }

    for (name, path, error) in
        [("Vertx", "/nobody", "ReplyException*nobody"), ("Mvc", "/orders", "MissingPathVariable*")]
    {
        let server = Server::start(jdk, name, &[]);
        server.get(path);
        assert_like(text(&server.stop().json("explain")[0]["text"]), &format!("GET {path} failed*{passed} {error}"));
    }
}

fn keep_takes_a_status_and_a_caught_exception(jdk: &Jdk) {
    for (keep, kept) in [("keep=status:404", " 404"), ("keep=caught:IllegalStateException", " 500")] {
        let server = Server::start(jdk, "Jdk", &[keep]);
        let asked = server.load(jdk, "20", "1");
        let expected: Vec<_> = asked.into_iter().filter(|it| it.ends_with(kept)).collect();
        assert_eq!((answers(&server.stop().json("list")), expected.len()), (expected, 2), "{keep}");
    }
}

fn a_start_method_has_the_request_that_it_runs_in(jdk: &Jdk) {
    let server = Server::start(jdk, "Jdk", &["methods=OnJdk.handle", "dump-on=status:5xx"]);
    let asked = server.load(jdk, "12", "1");
    let directory = server.program.path("");
    let tape = server.stop();
    let rows = tape.json("list");
    assert!(rows.iter().all(|row| row["method"] == "handle"), "{rows:?}");
    assert_eq!(answers(&rows), asked);
    let files = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let dumps: Vec<_> = files.filter(|file| file.to_string_lossy().contains("run-dump-")).collect();
    assert!(dumps.len() == 1 && !answers(&Tape::at(&dumps[0]).json("list --failed")).is_empty(), "{dumps:?}");
}

fn a_request_that_calls_two_start_methods_counts_once(jdk: &Jdk) {
    let server = Server::start(jdk, "Jdk", &["methods=Orders.idOf,Orders.accept"]);
    let asked = server.load(jdk, "4", "1");
    let tape = server.stop();
    assert_eq!(answers(&tape.json("list")).len(), 8);
    assert_eq!(tape.json("summary")[0]["statuses"], serde_json::json!({ "200": 2, "404": 1, "500": 1 }));

    let spans = exported(&tape, "otlp", "otlp");
    let requests = spans.iter().filter(|it| it["kind"] == "SPAN_KIND_SERVER").map(|request| {
        let within = spans.iter().filter(|it| it["parent"] == request["span"] && it["trace"] == request["trace"]);
        assert_eq!(Vec::from_iter(within.map(|it| text(&it["name"]))), ["Orders.idOf", "Orders.accept"]);
        format!("{} {}", text(&request["name"]), request["http.response.status_code"])
    });
    assert_eq!(sorted(requests), asked);
}

/// The `traceparent` that the server has sent on.
fn relayed(server: &Server, header: &str) -> String {
    let request = format!("GET /relay HTTP/1.1\r\nHost: shop\r\n{header}\r\n");
    server.talk(&[(request.as_bytes(), b"Seen")]).trim_start_matches("Seen: ").trim_end().to_owned()
}

fn propagate_keeps_the_callers_trace_and_its_sampled_flag(jdk: &Jdk) {
    let (server, trace, span) = (Server::start(jdk, "Jdk", &["propagate"]), "7a".repeat(16), "5c".repeat(8));
    for flags in ["00", "01"] {
        let sent_on = relayed(&server, &format!("traceparent: 00-{trace}-{span}-{flags}\r\n"));
        assert_like(&sent_on, &format!("00-{trace}-*-{flags}"));
        assert!(!sent_on.contains(&span), "{sent_on}");
    }
    server.stop();
}

fn the_start_methods_of_a_request_share_the_trace_that_one_sends_on(jdk: &Jdk) {
    let server = Server::start(jdk, "Jdk", &["propagate", "methods=Orders.accept,OnJdk.askForEcho"]);
    let sent_on = relayed(&server, "");
    let spans = exported(&server.stop(), "otlp", "otlp");
    for name in ["GET /relay", "Orders.accept", "OnJdk.askForEcho"] {
        let span = spans.iter().find(|it| it["name"] == name).unwrap();
        assert_eq!(Some(text(&span["trace"])), sent_on.split('-').nth(1), "{name}");
    }
}

fn a_request_that_waits_for_its_answer_is_not_kept_alive(jdk: &Jdk) {
    let recorded =
        Program::server(jdk, "Unanswered").option("methods=OnNetty.responseWith").option("requests").record_alone();
    assert_eq!(recorded.process.text(), "collected\n");
    assert_eq!(answers(&recorded.tape.json("list")), ["POST /orders/7 202"]);
}

fn a_start_method_that_calltape_calls_itself_starts_nothing(jdk: &Jdk) {
    let methods = "methods=**.Request.getHeader,**.Request.getRequestURI,OrderServlet.service";
    let server = Server::start(jdk, "Tomcat", &[methods]);
    let asked = server.load(jdk, "4", "1");
    let tape = server.stop();
    let mut roots = tape.json("tree --depth 1");
    assert!(roots.iter().all(|root| root["args"][0]["text"] != "\"traceparent\""));
    roots.retain(|root| root["method"] == "service" && root["parent"].is_null());
    assert_eq!(answers(&roots), asked);
}

fn a_secret_in_a_path_is_hidden_in_the_requests_calls_too(jdk: &Jdk) {
    let server = Server::start(jdk, "Jdk", &[]);
    server.get("/tokens/Zq81canaryA/use;jsessionid=Zq83canaryB");
    let calls = server.stop().run("tree --json").text();
    assert!(calls.contains(r#"\"/tokens/<redacted>/use"#) && !calls.contains("canary"), "{calls}");
}

fn attach_needs_no_start_method_and_tail_has_each_answer(jdk: &Jdk) {
    let program = Program::server(jdk, "OnJetty");
    let process = program.start_plain();
    let server = Server::of(program, process);
    let (pid, path) = (server.process.id().to_string(), server.program.path("run.tape"));
    server.load(jdk, "2", "1");
    Finished::of(calltape().args(["attach", &pid, "--file"]).arg(&path)).text();
    let tail = Process::start(calltape().args(["tail", "--all", "--json"]).arg(&path));
    let tail_of_failed = Process::start(calltape().args(["tail", "--all", "--json", "--failed"]).arg(&path));
    let asked = sorted([server.load(jdk, "10", "2"), vec![server.get("/endings/slow")]].concat());
    Finished::of(calltape().args(["detach", &pid])).text();
    let tape = server.stop();
    let told_by = |tail: Process| {
        let rows: Vec<Value> = tail.finish().text().lines().map(|line| line.parse().unwrap()).collect();
        answers(&Vec::from_iter(rows.into_iter().filter(|row| row["kind"] == "recording")))
    };
    assert_eq!(told_by(tail_of_failed), sorted(asked.iter().filter(|it| it.ends_with(" 500")).cloned()));
    assert_eq!(answers(&tape.json("list")), asked);
    // The slow one comes first. Whether it has its answer by when it is told depends on the machine.
    assert_eq!(told_by(tail)[1..], asked[1..]);
    assert_eq!(steps(&tape).values().map(Vec::len).collect::<Vec<_>>(), [3; 20]);
}
