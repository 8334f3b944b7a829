//! JVMs that cannot be attached to or controlled. Each goes on as it was, with nothing on its stdout.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use calltape_integration_tests::{Finished, Jdk, Process, Scenario, agent_jar, built, calltape};

use super::running::Running;

const NOBODY: u32 = 65534;

pub fn scenarios() -> Vec<Scenario> {
    let is_root = std::fs::metadata("/proc/self").is_ok_and(|own| own.uid() == 0);
    vec![
        Scenario::core(a_jvm_with_attaching_disabled_is_not_signalled),
        Scenario::of(a_jvm_that_refuses_agents_says_so).since(21),
        Scenario::of(a_jvm_that_would_die_of_the_signal_is_not_signalled),
        Scenario::core(a_jvm_is_attached_whatever_its_threads_are_called),
        Scenario::of(a_program_that_has_hotspot_loaded_and_catches_the_signal_itself_is_not_signalled).since(11),
        Scenario::core(a_security_manager_lets_the_agent_attach_once_it_has_the_grant).until(23),
        Scenario::of(an_agent_that_cannot_start_says_why_and_can_be_attached_again),
        Scenario::of(a_jvm_that_dies_in_the_middle_of_a_command_is_said_to_have),
        Scenario::of(another_users_process_is_left_alone).unless(!is_root, "only root can start one"),
    ]
}

fn refuses(desk: Running, reason: &str) {
    let refusal = desk.refusal("attach --methods **.Desk.order");
    assert!(refusal.contains(reason), "{refusal}");
    desk.finish();
}

fn a_jvm_with_attaching_disabled_is_not_signalled(jdk: &Jdk) {
    for counters in ["-XX:+UsePerfData", "-XX:-UsePerfData"] {
        refuses(Running::desk(jdk, &["-XX:+DisableAttachMechanism", counters]), "-XX:+DisableAttachMechanism");
    }
}

fn a_jvm_that_refuses_agents_says_so(jdk: &Jdk) {
    refuses(Running::desk(jdk, &["-XX:-EnableDynamicAgentLoading"]), "start it with -XX:+EnableDynamicAgentLoading");
}

/// With `-Xrs` the listener runs from the start, until something that cleans `/tmp` removes its socket.
fn a_jvm_that_would_die_of_the_signal_is_not_signalled(jdk: &Jdk) {
    let desk = Running::desk(jdk, &["-Xrs"]);
    desk.control("attach --start api --disk=false");
    desk.control("detach");
    std::fs::remove_file(format!("/tmp/.java_pid{}", desk.pid)).unwrap();
    refuses(desk, "does not handle SIGQUIT");
}

fn a_jvm_is_attached_whatever_its_threads_are_called(jdk: &Jdk) {
    let classes = built("programs/classes");
    let desk = Running::start(jdk, &["-XX:-UsePerfData", "-cp", &classes, "programs.flight.RenamedDesk"]);
    assert_eq!(desk.control("attach --methods **.Desk.order")["state"], "recording");
    desk.finish();
}

fn a_program_that_has_hotspot_loaded_and_catches_the_signal_itself_is_not_signalled(jdk: &Jdk) {
    let script = "trap 'exit 3' QUIT; trap 'exit 0' TERM; printf 'Signal Dispatch' >/proc/$$/comm; echo $$ ready; \
        unset LD_PRELOAD; while :; do sleep 0.1; done";
    let hotspot = jdk.tool("../lib/server/libjvm.so");
    let mut host = Process::start(Command::new("sh").args(["-c", script]).env("LD_PRELOAD", hotspot));
    let said = host.await_output("ready");
    let refusal = Finished::of(calltape().args(["attach", said.split(' ').next().unwrap()])).stderr;
    assert!(refusal.contains("does not handle SIGQUIT"), "{refusal}");
    host.signal("TERM");
    host.finish().text();
}

fn a_security_manager_lets_the_agent_attach_once_it_has_the_grant(jdk: &Jdk) {
    let policy = tempfile::NamedTempFile::new().unwrap();
    let desk_with = |grant: &str| {
        let own = r#"permission java.net.SocketPermission "127.0.0.1", "accept"; permission java.io.FilePermission "/proc/-", "read";"#;
        let own = format!("grant codeBase \"file:{}/\" {{ {own} }};", built("programs/classes"));
        std::fs::write(&policy, own + grant).unwrap();
        Running::desk(jdk, &["-Djava.security.manager", &format!("-Djava.security.policy={}", policy.path().display())])
    };
    let grant = format!("grant codeBase \"file:{}\" {{ permission java.security.AllPermission; }};", agent_jar());
    let desk = desk_with("");
    let refusal = desk.refusal("attach --methods **.Desk.order");
    assert!(refusal.contains(&grant), "{refusal}");
    let jvm = desk.finish().1;
    assert!(jvm.complaints().len() == 1 && !jvm.stderr.contains("Exception"), "{}", jvm.stderr);

    let mut desk = desk_with(&grant);
    desk.control("attach --methods **.Desk.order --cache cache");
    desk.order([1]);
    assert_eq!(desk.dump("dump.tape").methods(), ["order", "price"]);
    desk.control("detach");
    desk.finish();
}

fn an_agent_that_cannot_start_says_why_and_can_be_attached_again(jdk: &Jdk) {
    let desk = Running::desk(jdk, &[]);
    std::fs::write(desk.program.path("plain"), "").unwrap();
    let refusal = desk.refusal("attach --methods **.Desk.order --file plain/run.tape");
    assert!(refusal.contains("cannot write") && refusal.contains("plain/run.tape"), "{refusal}");
    assert!(desk.refusal(&format!("attach --methods {}", ["**.Desk.order"; 80].join(","))).contains("bytes longer"));
    assert_eq!(desk.control("attach --methods **.Desk.order")["state"], "recording");
    desk.finish();
}

/// The agent reads its token's file while it starts, so a pipe that stays empty holds the command there.
fn a_jvm_that_dies_in_the_middle_of_a_command_is_said_to_have(jdk: &Jdk) {
    let desk = Running::desk(jdk, &[]);
    Finished::of(Command::new("mkfifo").arg(desk.program.path("token"))).text();
    let attaching = Process::start(&mut desk.command("attach --control-address 0 --control-token-file token"));
    let (opened, has_reader) = std::sync::mpsc::channel();
    let token = desk.program.path("token");
    std::thread::spawn(move || opened.send(std::fs::File::create(token)));
    let _pipe = has_reader.recv_timeout(Duration::from_secs(240)).expect("the agent opens the file");
    desk.process.signal("KILL");
    let refusal = attaching.finish().stderr;
    assert_eq!(refusal, format!("calltape: {}: the JVM ended before it had answered\n", desk.pid));
    assert!(
        desk.refusal("dump dump.tape").contains("there is no such process") && !desk.program.path("dump.tape").exists()
    );
}

fn another_users_process_is_left_alone(_: &Jdk) {
    let mut shell = Process::start(Command::new("sh").args(["-c", "echo $$ ready; exec sleep 600"]).uid(NOBODY));
    let said = shell.await_output("ready");
    for command in ["attach", "status"] {
        let refusal = Finished::of(calltape().args([command, said.split(' ').next().unwrap()])).stderr;
        assert!(
            refusal.contains("the process belongs to user") && refusal.contains("run calltape as that"),
            "{refusal}"
        );
    }
}
