//! A server with a scripted handler, and the client, in one process.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use calltape_control::{
    Error, Handler, Reply, Request, Server, Start, State, Status, Target, answer_in_process, read_token, send,
};
use calltape_options::Token;

#[derive(Default)]
struct Agent {
    requests: Mutex<Vec<Request>>,
}

fn dump_bytes() -> Vec<u8> {
    (0..1_000_000u32).map(|number| (number % 251) as u8).collect()
}

impl Handler for Agent {
    fn handle(&self, request: &Request, dump: &mut dyn Write) -> Result<Reply, String> {
        self.requests.lock().unwrap().push(request.clone());
        match request {
            Request::Dump => dump.write_all(&dump_bytes()).map_err(|error| error.to_string())?,
            Request::Stop { unweave: true } => return Err("cannot unweave".to_owned()),
            Request::Detach => panic!("a fault of the handler's"),
            _ => {}
        }
        Ok(Reply { status: Status { state: State::Recording, ..Status::default() }, remarks: vec!["a remark".into()] })
    }
}

fn token() -> Token {
    Token::parse("0123456789abcdef").unwrap()
}

fn listening() -> (Server, Target, Arc<Agent>) {
    let agent = Arc::new(Agent::default());
    let server = Server::tcp("127.0.0.1:0", token(), agent.clone()).unwrap();
    let target = server.tcp_address().unwrap().to_string().parse().unwrap();
    (server, target, agent)
}

fn ask(target: &Target, request: &Request) -> Result<Reply, Error> {
    send(target, Some(&token()), request, &mut io::sink())
}

#[test]
fn the_local_socket_serves_its_user_and_can_be_closed_and_opened_again() {
    let (agent, target) = (Arc::new(Agent::default()), Target::Pid(std::process::id()));
    let start = Request::Start(Start { methods: Some("A.b".into()), count: Some(3), ..Start::default() });
    for _ in 0..2 {
        let server = Server::local(agent.clone()).unwrap();
        let reply = send(&target, None, &start, &mut io::sink()).unwrap();
        assert_eq!((reply.status.state, reply.remarks), (State::Recording, vec!["a remark".to_owned()]));
        server.close();
        assert!(matches!(ask(&target, &start), Err(Error::NotAJvm(_))));
    }
    assert_eq!(*agent.requests.lock().unwrap(), [start.clone(), start]);
}

#[test]
fn a_dump_arrives_whole_and_faults_of_the_handler_come_back_as_errors() {
    let ((_server, target, _), mut dump) = (listening(), Vec::new());
    assert_eq!(ask(&target, &Request::Stop { unweave: true }).unwrap_err().to_string(), "cannot unweave");
    assert_eq!(ask(&target, &Request::Detach).unwrap_err().to_string(), "the agent met an internal error");
    send(&target, Some(&token()), &Request::Dump, &mut dump).unwrap();
    assert!(dump == dump_bytes());
}

#[test]
fn nothing_reaches_the_handler_without_the_token_or_in_a_bad_frame() {
    let (_server, target, agent) = listening();
    let wrong = Token::parse("0123456789abcdeF").unwrap();
    let refusal = |token| send(&target, token, &Request::Status, &mut io::sink()).unwrap_err().to_string();
    assert_eq!(refusal(Some(&wrong)), "the token is wrong");
    assert!(refusal(None).contains("needs a token"));

    let framed = |body: &str| [b"Q", &(body.len() as u32).to_le_bytes()[..], body.as_bytes()].concat();
    for (bytes, answer) in [
        (framed(r#"{"request":{"command":"status"}}"#), "the token is wrong"),
        (framed(r#"{"token":"0123456789abcdef","request":{"command":"start","limit":1}}"#), "unknown field `limit`"),
        (framed("{"), ""),
        (b"Q\xff\xff\xff\x7f".to_vec(), ""),
        (b"GET /".to_vec(), ""),
    ] {
        let (mut stream, mut answered) = (TcpStream::connect(target.to_string()).unwrap(), Vec::new());
        stream.write_all(&bytes).unwrap();
        stream.read_to_end(&mut answered).unwrap();
        assert!(String::from_utf8_lossy(&answered).contains(answer) && answered.is_empty() == answer.is_empty());
    }
    assert_eq!(*agent.requests.lock().unwrap(), []);
}

#[test]
fn a_port_that_is_taken_is_named_and_a_closed_one_is_free_at_once() {
    let (server, target, agent) = listening();
    let again = || Server::tcp(&target.to_string(), token(), agent.clone());
    let reason = std::net::TcpListener::bind(target.to_string()).unwrap_err().to_string();
    let reason = reason.split(" (os error").next().unwrap();
    assert_eq!(again().err().unwrap(), format!("cannot listen on {target} ({reason})"));
    server.close();
    let _again = again().unwrap();
    assert!(ask(&target, &Request::Status).is_ok());
}

#[test]
fn in_process_a_dump_goes_to_a_new_private_file() {
    let directory = tempfile::tempdir().unwrap();
    let (agent, file) = (Agent::default(), directory.path().join("dumps/a.tape"));
    let answer = |request| answer_in_process(&agent, request, &file);
    assert!(answer(r#"{"command":"dump"}"#).starts_with(r#"{"reply":{"#));
    assert!(answer(r#"{"command":"dump"}"#).contains("it exists already") && answer("?").starts_with(r#"{"error":"#));
    assert!(std::fs::read(&file).unwrap() == dump_bytes());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_tokens_file_may_end_in_a_newline_and_its_errors_show_none_of_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "0123456789abcdef\r\n").unwrap();
    assert_eq!(read_token(file.path()).unwrap().reveal(), "0123456789abcdef");
    std::fs::write(&file, "canary").unwrap();
    let error = read_token(file.path()).unwrap_err();
    assert!(error.contains("16 to 1000 characters") && !error.contains("canary"));
}
