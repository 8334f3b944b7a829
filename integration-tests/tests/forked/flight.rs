//! The flight recorder: attaching, commands, bounds, triggers and the JDK's own recorder.

#[path = "flight_bounds.rs"]
mod bounds;
#[path = "flight_disks.rs"]
mod disks;
#[path = "flight_jfr.rs"]
mod jfr;
#[path = "flight_memory.rs"]
mod memory;
#[path = "flight_refusals.rs"]
mod refusals;
#[path = "flight_running.rs"]
mod running;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_benchmarks::{Client, load};
use calltape_integration_tests::{Finished, Jdk, Scenario, agent_jar, built, calltape, text};

use self::running::{Running, roots};

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::of(a_service_under_load_keeps_only_its_slow_and_its_failed_request).since(17),
        Scenario::core(a_jvm_is_attached_controlled_detached_and_attached_again),
        Scenario::of(a_thread_that_was_stopped_within_a_call_records_its_next_root_whole),
        Scenario::of(a_stop_that_cuts_a_suspended_coroutine_is_a_gap),
        Scenario::of(an_address_takes_commands_only_with_its_token),
    ];
    [own.into(), bounds::scenarios(), disks::scenarios(), memory::scenarios(), refusals::scenarios(), jfr::scenarios()]
        .into_iter()
        .flatten()
        .collect()
}

fn a_service_under_load_keeps_only_its_slow_and_its_failed_request(jdk: &Jdk) {
    const CONNECTIONS: usize = 2;
    let class_path = format!("{}:{}", built("service/classes"), built("service/lib/*"));
    let service = Running::start(jdk, &["-XX:TieredStopAtLevel=1", "-cp", &class_path, "workloads.service.OrderApp"]);
    let (port, is_loaded) = (service.port, &AtomicBool::new(true));
    let (dump, detached, served) = std::thread::scope(|scope| {
        // If the test fails, the service is killed as it unwinds, and that ends the load.
        let (service, loading) = (service, scope.spawn(move || load(port, CONNECTIONS, || is_loaded.load(Relaxed))));
        let get = |path| Client::connect(port).unwrap().get(path).unwrap().0;
        assert_eq!(get("/orders/1"), 200);
        // No ordinary request takes this long, however busy the machine is.
        service.control("attach --methods **.OrderController.order --keep slow:4s,threw --disk=false");
        assert_eq!([get("/orders/7?waitMs=4000"), get("/orders/-7")], [200, 500]);
        let (dump, detached) = (service.dump("kept.tape"), service.control("detach"));
        assert_eq!((get("/orders/2"), service.files()), (200, vec!["kept.tape".to_owned()]));
        is_loaded.store(false, Relaxed);
        (dump, detached, loading.join().unwrap().expect("no request fails"))
    });
    let discarded = detached["discarded"].as_u64().unwrap();
    assert!(detached["state"] == "detached" && discarded > 0 && served >= discarded, "{detached}");

    // Those that were being served at the moment of the dump have no verdict yet.
    let calls = dump.calls();
    let (open, ended): (Vec<_>, Vec<_>) =
        calls.iter().filter(|call| call["parent"].is_null()).partition(|root| root["outcome"] == "unfinished");
    let ended: Vec<_> = ended.iter().map(|root| [text(&root["args"][0]["text"]), text(&root["outcome"])]).collect();
    assert!(ended == [["7", "returned"], ["-7", "threw"]] && open.len() <= CONNECTIONS, "{ended:?} {open:?}");
    assert!(calls.iter().any(|call| call["method"] == "awaitWarehouse" && call["args"][0]["text"] == "4000"));
    assert!(dump.info()["complete"] == true && dump.problems().is_empty(), "{}", dump.info());
}

fn a_jvm_is_attached_controlled_detached_and_attached_again(jdk: &Jdk) {
    let mut desk = Running::desk(jdk, &[]);
    let listed = |desk: &Running| {
        let lines = Finished::of(calltape().args(["ps", "flight.desk", "--json"])).text();
        let mut jvms = lines.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        let jvm = jvms.find(|jvm| jvm["pid"] == desk.pid).unwrap();
        assert!(jvm["main"] == "programs.flight.Desk" && text(&jvm["java_version"]).contains(&jdk.version.to_string()));
        jvm["has_agent"] == true
    };
    desk.order([1]);
    assert!(!listed(&desk) && desk.refusal("status").contains("`calltape attach` loads one"));

    assert_eq!(desk.control("attach --methods **.Desk.order --file first.tape")["state"], "recording");
    assert!(listed(&desk) && desk.refusal("attach").contains("has the agent already"));
    desk.order([2, -3]);
    for (command, state, ids) in [
        ("stop", "stopped", 10..11),
        ("start --count 2", "recording", 20..24),
        ("start --delay 1h", "waiting", 30..31),
        ("stop --unweave", "unwoven", 40..41),
        ("start --methods **.Desk.price --duration 1h", "recording", 50..51),
        ("start --duration 0", "stopped", 60..61),
    ] {
        assert_eq!(desk.control(command)["state"], state, "{command}");
        desk.order(ids);
    }
    let expected = ["order(2)", "order(-3)", "order(20)", "order(21)", "price(50)"];
    assert_eq!(roots(&desk.dump("dump.tape")), expected);
    assert!(text(&desk.control("start --methods **.Desk.ordr")["remarks"][0]).contains("Desk.order"));
    assert_eq!(desk.control("detach")["state"], "detached");
    let first = desk.program.tape("first.tape");
    assert!(roots(&first) == expected && first.info()["complete"] == true && !listed(&desk));
    desk.order([70]);

    desk.control("attach --methods **.Desk.order --file second.tape --sample 2");
    desk.order(80..84);
    let (program, _) = desk.finish();
    assert_eq!(roots(&program.tape("second.tape")), ["order(80)", "order(82)"]);
    assert_eq!(program.path("").read_dir().unwrap().count(), 3, "only the tapes are left");
}

fn a_thread_that_was_stopped_within_a_call_records_its_next_root_whole(jdk: &Jdk) {
    let mut desk = Running::desk_with_agent(jdk, "control;methods=**.Desk.answerAll");
    desk.order([1]);
    desk.control("stop");
    desk.control("start --methods **.Desk.bill");
    assert_eq!(desk.ask("bill 5"), "20");
    let calls = desk.dump("dump.tape").json("tree --call 2.1");
    assert!(calls.iter().map(|call| text(&call["method"])).eq(["bill", "price"]), "{calls:?}");
    assert_eq!(calls[0]["args"][4]["text"], "5");
}

fn an_address_takes_commands_only_with_its_token(jdk: &Jdk) {
    let (token, mut desk) = ("canary-0123456789", Running::desk(jdk, &[]));
    let attached =
        desk.control(&format!("attach --start api --disk=false --control-address 0 --control-token {token}"));
    let address = text(&attached["remarks"][0]).strip_prefix("taking commands on ").unwrap();
    let remotely = |token: &str, words: &[&str]| {
        let mut command = calltape();
        command.args([words[0], address]).args(&words[1..]).current_dir(desk.program.path(""));
        Finished::of(command.env("CALLTAPE_TOKEN", token))
    };
    assert!(remotely("canary-9876543210", &["detach"]).stderr.contains("the token is wrong"));
    remotely(token, &["start", "--methods", "**.Desk.order"]).text();
    let status = remotely(token, &["status"]).text();
    remotely(token, &["dump", "empty.tape"]).text();
    desk.order([1]);
    let dump = desk.dump("dump.tape");
    assert_eq!(roots(&dump), ["order(1)"]);
    assert!(!format!("{status}{}{}", dump.info(), desk.finish().1.stderr).contains("canary"));
}

fn a_stop_that_cuts_a_suspended_coroutine_is_a_gap(jdk: &Jdk) {
    let agent = format!("-javaagent:{}=file=run.tape;methods=Parked.park", agent_jar());
    let class_path = format!("{}:{}", built("programs/classes"), built("programs/lib/*"));
    let parked = Running::start(jdk, &[&agent, "-cp", &class_path, "programs.async.Parked"]);
    parked.control("detach");
    let gaps = parked.program.tape("run.tape").run("exceptions").stderr;
    assert!(gaps.contains("recording was stopped on request"), "{gaps}");
}
