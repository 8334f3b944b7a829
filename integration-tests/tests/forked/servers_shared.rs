//! Queues and streams that a server's requests share.

use std::io::{Read, Write};
use std::net::TcpStream;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, text};
use serde_json::Value;

use super::{Server, answers, steps};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_consumer_that_a_request_has_started_has_no_later_ones_work),
        Scenario::of(a_task_that_uses_a_queue_for_itself_stays_under_its_request),
        Scenario::of(a_stream_that_requests_share_puts_no_work_under_another),
        Scenario::of(a_listener_that_requests_share_stays_under_each),
    ]
}

fn with_own_queue(jdk: &Jdk, way: &str) -> Server {
    let program = Program::server(jdk, "OnOwnQueue").argument(way);
    let process = program.start();
    Server::of(program, process)
}

fn a_consumer_that_a_request_has_started_has_no_later_ones_work(jdk: &Jdk) {
    for way in ["thread", "task", "batches"] {
        let server = with_own_queue(jdk, way);
        let asked = server.load(jdk, "1", "4");
        let tape = server.stop();
        assert_eq!(answers(&tape.json("list")), asked);
        assert_eq!(steps(&tape).into_values().collect::<Vec<_>>(), [["0"]], "{way}");
        let tree = tape.run("tree --request /orders/0 --all").text();
        assert!(tree.contains("goes on to serve others") && tree.contains("took it"), "{tree}");
    }
}

/// Each request's id, with the ids that its steps took; and those that the other recordings took.
fn steps_by_request(tape: &Tape) -> (Vec<(usize, Vec<String>)>, Vec<String>) {
    let (rows, mut steps) = (tape.json("list --limit 100k"), steps(tape));
    let id_of = |row: &Value| row["request"]["path"].as_str()?.trim_start_matches("/orders/").parse().ok();
    let requests =
        rows.iter().filter_map(|row| Some((id_of(row)?, steps.remove(text(&row["id"])).unwrap_or_default())));
    (requests.collect(), steps.into_values().flatten().collect())
}

fn a_task_that_uses_a_queue_for_itself_stays_under_its_request(jdk: &Jdk) {
    for way in ["pool", "log", "helper", "stage"] {
        let server = with_own_queue(jdk, way);
        // The last answer tells that the tasks before it have ended.
        server.load(jdk, "1", "5");
        let expected = Vec::from_iter((0..3).map(|id| (id, vec![id.to_string()])));
        assert_eq!(steps_by_request(&server.stop()).0[..3], expected, "{way}");
    }
}

fn a_stream_that_requests_share_puts_no_work_under_another(jdk: &Jdk) {
    let (round, subscribing_rounds, rounds) = (4, 18, 32);
    let server = Server::start(jdk, "Streams", &[]);
    server.load(jdk, &round.to_string(), &rounds.to_string());
    let tape = server.stop();
    let (requests, of_unknown_origin) = steps_by_request(&tape);
    assert_eq!(requests.len(), round * rounds);
    let is_right = |(id, steps): &(usize, Vec<String>)| {
        let strays = of_unknown_origin.iter().filter(|it| **it == id.to_string()).count();
        let expected = if id / round < subscribing_rounds { 2 } else { 1 - strays };
        *steps == vec![id.to_string(); expected]
    };
    assert_eq!(Vec::from_iter(requests.iter().filter(|it| !is_right(it))), Vec::<&(usize, Vec<String>)>::new());
    let strays = tape.json("list --limit 100k").len() - requests.len();
    assert!(strays <= round * (rounds - subscribing_rounds) * 2, "{strays} recordings are of unknown origin");
}

fn a_listener_that_requests_share_stays_under_each(jdk: &Jdk) {
    let server = Server::start(jdk, "Vertx", &[]);
    let request = b"GET /audited HTTP/1.1\r\nHost: shop\r\n\r\n";
    for at_once in [2, 1] {
        let sockets = (0..at_once).map(|_| TcpStream::connect(format!("127.0.0.1:{}", server.port)).unwrap());
        let sockets = Vec::from_iter(sockets.inspect(|mut it| it.write_all(request).unwrap()));
        sockets.iter().for_each(|mut it| it.read_exact(&mut [0]).unwrap());
    }
    let tape = server.stop();
    let (rows, mut steps) = (tape.json("list"), steps(&tape));
    let requests = rows.iter().filter(|row| row["request"].is_object());
    assert_eq!(Vec::from_iter(requests.map(|row| steps.remove(text(&row["id"])).unwrap_or_default())), [["1"]; 3]);
}
