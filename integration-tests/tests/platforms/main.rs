//! What must work alike on every platform, with one agent jar and each platform's own command.

mod system;

use std::fs;
use std::time::{Duration, Instant};

use calltape_integration_tests::{Finished, Process, assert_like, text};
use libtest_mimic::Trial;
use serde_json::Value;

use self::system::{Desk, Place, System};

fn main() {
    let mut trials = Vec::new();
    for system in System::all() {
        // Without the kernel's help, a program under qemu can start no other, nor show HotSpot's masks of signals.
        let is_under_qemu = system.name == "emulated linux-aarch64";
        // Wine does not tell where an open file has gone, so there the tape is rescued as a deleted one.
        let is_under_wine = system.name == "emulated windows-x86_64";
        trials.extend([
            trial(&system, every_command_prints_the_same_tree_of_the_demo),
            trial(&system, a_killed_jvm_is_recovered_and_its_tape_set_aside),
            trial(&system, a_tape_is_followed_while_it_is_trimmed),
            trial(&system, a_tape_that_is_held_open_goes_on),
            trial(&system, a_builds_flags_can_be_put_in_quotes),
            trial(&system, a_tape_in_memory_is_dumped),
            trial(&system, a_tape_that_is_moved_goes_on).with_ignored_flag(is_under_wine),
            trial(&system, a_jvm_is_attached_and_detached_twice).with_ignored_flag(is_under_qemu),
            trial(&system, a_failed_test_is_explained).with_ignored_flag(is_under_qemu),
            trial(&system, a_script_is_run_by_its_bare_name).with_ignored_flag(is_under_qemu),
        ]);
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn trial<F: Fn(&Place) + Send + 'static>(system: &System, run: F) -> Trial {
    let (name, system) = (format!("{} on {}", std::any::type_name::<F>(), system.name), system.clone());
    Trial::test(name, move || {
        run(&Place::on(&system));
        Ok(())
    })
}

/// The first argument of each root.
fn orders(place: &Place, tape: &str) -> Vec<String> {
    let calls = place.json(&format!("tree {tape} --depth 1 --method order"));
    calls
        .iter()
        .filter(|call| call["method"] == "order")
        .map(|root| text(&root["args"][0]["text"]).to_owned())
        .collect()
}

fn every_command_prints_the_same_tree_of_the_demo(place: &Place) {
    let demo =
        Finished::of(&mut place.java("methods=**.ObjectMapper.readValue;file=run.tape", "workloads.JacksonDemo"));
    demo.text();
    assert_eq!((demo.complaints(), place.files()), (vec![], vec!["run.tape".to_owned()]));
    let calls = place.json("tree run.tape");
    assert_like(text(&calls[0]["result"]["text"]), "*Person@*Quill*");
    assert!(calls.len() > 1000 && calls[0]["duration_ns"].as_u64() > calls[1]["duration_ns"].as_u64());

    let tree_by = |system: &System| {
        let reader = Place::on(system);
        fs::copy(place.path("run.tape"), reader.path("run.tape")).unwrap();
        ["tree run.tape --all", "tree run.tape --json"].map(|words| Finished::of(&mut reader.command(words)).text())
    };
    let own = tree_by(place.system);
    System::all().iter().for_each(|other| assert!(tree_by(other) == own, "the tree differs on {}", other.name));
}

fn a_killed_jvm_is_recovered_and_its_tape_set_aside(place: &Place) {
    let mut desk = Desk::start(place, "methods=Desk.order;file=run.tape");
    assert_eq!([desk.ask("order 1"), desk.ask("order 2")], ["2", "4"]);
    assert_eq!(orders(place, "run.tape"), ["1", "2"]);
    assert_eq!(Finished::of(&mut place.command("recover run.tape")).status.code(), Some(2), "it is being written");
    desk.ask("order 3");
    desk.kill();

    let said = Desk::start(place, "methods=Desk.main;file=run.tape").finish();
    assert_like(&said.join(" "), "*run.unclosed.tape*");
    Finished::of(&mut place.command("recover run.unclosed.tape")).text();
    assert_eq!(place.files(), ["run.tape", "run.unclosed.tape"]);
    assert_eq!(orders(place, "run.unclosed.tape"), ["1", "2", "3"]);
}

fn a_tape_is_followed_while_it_is_trimmed(place: &Place) {
    let mut desk =
        Desk::start(place, "methods=Desk.order,Desk.take;recorder.max-string-length=2000;max-size=1m;file=run.tape");
    let mut tail = Process::start(&mut place.command("tail run.tape --all --method order"));
    for id in 1..=3 {
        desk.ask("churn 2");
        desk.ask(&format!("order {id}"));
        tail.await_output(&format!("order(id: {id})"));
    }
    assert_eq!(desk.finish(), [""; 0]);
    assert_eq!(tail.finish().text().matches("order(id: ").count(), 3);
    assert!(fs::metadata(place.path("run.tape")).unwrap().len() <= 1 << 20);
    assert_eq!((place.files(), orders(place, "run.tape")), (vec!["run.tape".to_owned()], vec!["3".to_owned()]));
}

fn a_tape_that_is_held_open_goes_on(place: &Place) {
    let mut desk =
        Desk::start(place, "methods=Desk.order,Desk.take;recorder.max-string-length=2000;max-size=1m;file=run.tape");
    assert_eq!([desk.ask("hold 20"), desk.ask("order 1")], ["20", "2"]);
    assert_eq!(desk.finish(), [""; 0]);
    assert_eq!((place.files(), orders(place, "run.tape")), (vec!["run.tape".to_owned()], vec!["1".to_owned()]));
}

fn a_tape_in_memory_is_dumped(place: &Place) {
    let mut desk = Desk::start(place, "methods=Desk.order;disk=false");
    desk.ask("order 7");
    place.json(&format!("dump {} dump.tape", desk.pid));
    assert_eq!(desk.finish(), [""; 0]);
    assert_eq!((place.files(), orders(place, "dump.tape")), (vec!["dump.tape".to_owned()], vec!["7".to_owned()]));
}

fn a_tape_that_is_moved_goes_on(place: &Place) {
    let mut desk = Desk::start(place, "methods=Desk.order;file=run.tape");
    desk.ask("order 1");
    fs::rename(place.path("run.tape"), place.path("moved.tape")).unwrap();
    let started = Instant::now();
    while !text(&place.json(&format!("status {}", desk.pid))[0]["tape"]).ends_with("moved.tape") {
        assert!(desk.ask("bill 1") == "12" && started.elapsed() < Duration::from_secs(240));
    }
    desk.ask("order 2");
    desk.finish();
    assert_eq!(orders(place, "moved.tape"), ["1", "2"]);
}

fn a_jvm_is_attached_and_detached_twice(place: &Place) {
    let mut desk = Desk::start(place, "");
    let pid = desk.pid.clone();
    let listed = || place.json("ps").into_iter().find(|jvm| jvm["pid"] == pid.parse::<Value>().unwrap()).unwrap();
    assert!(listed().to_string().contains("programs.flight.Desk"), "{}", listed());
    for (id, tape) in [(1, "first.tape"), (2, "second.tape")] {
        assert_eq!(place.json(&format!("attach {pid} --methods Desk.order --file {tape}"))[0]["state"], "recording");
        desk.ask(&format!("order {id}"));
        assert_eq!(listed()["has_agent"], true);
        assert_eq!(place.json(&format!("detach {pid}"))[0]["state"], "detached");
        desk.ask("order 9");
        assert_eq!(orders(place, tape), [id.to_string()]);
    }
    assert_eq!((desk.finish(), place.files()), (vec![], vec!["first.tape".to_owned(), "second.tape".to_owned()]));
}

fn a_failed_test_is_explained(place: &Place) {
    let mut test = place.command("test --file tapes --");
    test.arg(place.system.java()).args(["-cp", &place.system.class_path("bugs"), "bugs.RunTests", "bugs.TaxTest"]);
    let said = Finished::of(&mut test).stderr;
    assert!(said.contains("1 failed; kept 1 tape") && said.contains(" explain "), "{said}");
    assert_like(text(&place.json("explain")[0]["text"]), "TaxTest* failed: *");
    assert_like(text(&place.json("writes Address.country").pop().unwrap()["write"]["text"]), r#"*country = "US"*"#);
}

fn a_script_is_run_by_its_bare_name(place: &Place) {
    let (java, classes) = (place.system.java().display(), place.system.class_path("programs"));
    let line = format!(r#""{java}" -cp "{classes}" programs.calls.Basics"#);
    fs::write(place.path("gradlew.bat"), format!("@{line}\r\n@exit /b 3\r\n")).unwrap();
    fs::write(place.path("gradlew"), format!("#!/bin/sh\n{line}\nexit 3\n")).unwrap();
    #[cfg(unix)]
    fs::set_permissions(place.path("gradlew"), std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let finished = Finished::of(&mut place.command("run --file run.tape -- ./gradlew"));
    assert_eq!(finished.status.code(), Some(3), "{}", finished.stderr);
    assert_eq!(place.json("list run.tape")[0]["class"], "programs.calls.Basics");
}

/// Surefire refuses a line in which a backslash comes before a closing quote.
fn a_builds_flags_can_be_put_in_quotes(place: &Place) {
    let mut prepare = place.command("forks prepare --agent=agent.jar --tapes=tapes --last-failed=failed --tests --");
    let flags = Finished::of(&mut prepare).text();
    assert!(flags.contains("-Dcalltape.file=") && !flags.split('\0').any(|flag| flag.ends_with('\\')), "{flags}");
}
