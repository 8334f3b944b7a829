//! The control commands, against agents that this process plays and processes that are no JVMs.
#![cfg(target_os = "linux")]

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use calltape_control::{Handler, Reply, Request, Server, State, Status};
use calltape_options::Token;

const TOKEN: &str = "0123456789abcdef";

struct Agent;

impl Handler for Agent {
    fn handle(&self, request: &Request, dump: &mut dyn Write) -> Result<Reply, String> {
        let mut status = Status { recordings: 40, discarded: 38, ..Status::default() };
        match request.clone() {
            Request::Start(start) => {
                (status.state, status.methods) = (State::Recording, start.methods.unwrap_or_default());
                (status.stops_in_ms, status.starts_left) = (start.duration_ms, start.count);
            }
            Request::Dump => dump.write_all(b"a tape").map_err(|error| error.to_string())?,
            _ => {}
        }
        Ok(Reply { status, remarks: Vec::new() })
    }
}

fn agent() -> (Server, String) {
    let server = Server::tcp("127.0.0.1:0", Token::parse(TOKEN).unwrap(), Arc::new(Agent)).unwrap();
    let address = server.tcp_address().unwrap().to_string();
    (server, address)
}

/// The exit status, stdout and stderr.
fn calltape(directory: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calltape"));
    let output = command.args(line.split(' ')).current_dir(directory).env("CALLTAPE_TOKEN", TOKEN).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn error(line: &str) -> String {
    let (status, stdout, stderr) = calltape(Path::new("."), line);
    assert_eq!((status, stdout.as_str()), (2, ""), "{line}");
    stderr
}

#[test]
fn one_command_reaches_several_jvms_and_reports_each() {
    let ((_first, first), (_second, second)) = (agent(), agent());
    let (status, stdout, stderr) =
        calltape(Path::new("."), &format!("start {first} 4294967295 {second} --duration 1m30s --count 2"));
    let state = "recording, stops in 1m 30s, stops after 2 more recordings; 2 recordings kept of 40 in memory";
    assert_eq!(stdout, format!("{first}  {state}\n{second}  {state}\n"));
    assert_eq!(
        (status, &*stderr),
        (2, "calltape: 4294967295: there is no such process; `calltape ps` lists the JVMs\n")
    );

    let (_, stdout, _) =
        calltape(Path::new("."), &format!("start {first},4294967295 --methods A.b --methods C.d --json"));
    let lines: Vec<serde_json::Value> = stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!([&lines[0]["jvm"], &lines[0]["state"], &lines[0]["methods"]], [&first, "recording", "A.b,C.d"]);
    assert!(lines[1]["error"].is_string() && lines[1]["state"].is_null());
}

#[test]
fn each_dump_gets_a_new_file() {
    let ((_first, first), (_second, second), directory) = (agent(), agent(), tempfile::tempdir().unwrap());
    let dump = |arguments: String| calltape(directory.path(), &format!("dump {arguments}"));
    assert_eq!(dump(format!("{first} a.tape")), (0, format!("{first}  wrote a.tape (6 B)\n"), String::new()));
    assert_eq!(std::fs::read(directory.path().join("a.tape")).unwrap(), b"a tape");
    assert!(dump(format!("{first} a.tape")).2.ends_with("cannot write a.tape (it exists already)\n"));
    assert!(dump(format!("{first} {second} b.tape")).2.contains("put %p in b.tape"));
    assert!(dump(format!("{first} {second}")).2.contains("and then the file"));
    assert_eq!(dump(format!("{first} {second} all/")).0, 0);
    assert_eq!(directory.path().join("all").read_dir().unwrap().count(), 2);
}

#[test]
fn a_dump_that_breaks_off_leaves_no_file() {
    let (listener, directory) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let address = listener.local_addr().unwrap();
    let dying = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 5]).and_then(|()| stream.write_all(b"D\x04\0\0\0half")).unwrap();
    });
    let (status, _, stderr) = calltape(directory.path(), &format!("dump {address} a.tape"));
    dying.join().unwrap();
    assert!(status == 2 && stderr.contains("closed before the JVM had answered"), "{stderr}");
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_process_that_is_no_jvm_is_never_signalled() {
    // SIGQUIT would end it, and it could then not echo.
    let mut cat = Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut echo = || {
        cat.stdin.as_mut().unwrap().write_all(b"x").unwrap();
        cat.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        cat.id()
    };
    for command in ["attach", "status", "start", "stop", "detach"] {
        assert!(error(&format!("{command} {}", echo())).contains("the process (cat) is not a HotSpot JVM"));
    }
    echo();
    assert!(cat.wait().unwrap().success());
}

#[test]
fn bad_arguments_are_refused_before_any_jvm_is_touched() {
    assert!(error("status shop").contains("expected a process id"));
    assert!(error("start 4294967295 --duration soon").contains("expected seconds or a time"));
    assert!(error("attach 4294967295 --control-address 7091").contains("--control-address is refused: it needs"));
    assert!(error("start 4294967295 --keep threw").contains("detach, and give it to `calltape attach`"));
    assert!(error("attach 4294967295 --file a;b").contains("with `;`"));
    for command in ["attach 4294967295 --control-token canary", "run --control-token canary -- true"] {
        let line = error(command);
        assert!(line.contains("16 to 1000 characters") && !line.contains("canary"), "{line}");
    }
}
