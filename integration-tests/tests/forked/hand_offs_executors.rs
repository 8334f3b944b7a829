//! Executors of every make, each with concurrent requests whose ids tell where their work belongs.

use calltape_integration_tests::{Jdk, Program, Scenario, text};
use serde_json::Value;

use super::{first_argument, of};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(the_tasks_of_own_executors_lie_under_their_requests),
        Scenario::of(the_tasks_of_libraries_lie_under_their_requests).since(17),
        Scenario::of(a_shared_timeout_is_not_put_under_a_request_that_cancelled_it),
        Scenario::of(each_run_of_a_shared_task_lies_under_the_request_that_caused_it),
        Scenario::of(a_shared_task_is_under_no_request_where_its_cause_is_in_doubt),
        Scenario::of(each_run_of_a_task_that_is_handed_to_several_executors_is_followed),
        Scenario::of(a_put_and_its_take_name_each_other_and_a_stray_task_says_so),
    ]
}

/// A connection or a `Mono`. A recorded request may then set off the work of one that is not.
const WAYS_THAT_SHARE: usize = 10;

/// The program prints its ways. In each, the even ids below 40 are requests, and the odd ones are not recorded.
fn check_ways(program: Program, ways: usize) {
    let recorded = program.record_alone();
    let printed = recorded.process.text();
    assert_eq!((printed.lines().count(), recorded.process.complaints()), (ways, vec![]));
    let requests = recorded.tape.json("tree --depth 1");
    let request = |id: &Value| requests.iter().find(|it| it["id"] == *id && it["method"] == "request");
    let works = recorded.tape.json("find work --in name --method work");
    let is_stray =
        |work: &Value| requests.iter().any(|it| it["id"] == work["path"][0]["id"] && it["method"] == "stray");
    let strays = requests.iter().filter(|it| it["method"] == "stray").count();
    assert!(strays <= 20 * WAYS_THAT_SHARE, "{strays} recordings are of unknown origin");
    let mut found: Vec<_> = of(&works, "work")
        .filter(|work| !is_stray(work))
        .map(|work| {
            let arguments =
                &request(&work["path"][0]["id"]).unwrap_or_else(|| panic!("{work} is in no request"))["args"];
            let result = text(&work["text"]).rsplit(' ').next().unwrap();
            format!("{} {} did {}", text(&arguments[0]["text"]), text(&arguments[1]["text"]), result)
        })
        .collect();
    let of_way = |way| (0..40).step_by(2).map(move |id| format!("\"{way}\" {id} did {id}"));
    let mut expected: Vec<_> = printed.lines().flat_map(of_way).collect();
    found.sort();
    expected.sort();
    let odd =
        |these: &[String], those: &[String]| these.iter().filter(|it| !those.contains(it)).cloned().collect::<Vec<_>>();
    assert!(found == expected, "wrong: {:?}\nmissing: {:?}", odd(&found, &expected), odd(&expected, &found));
}

fn the_tasks_of_own_executors_lie_under_their_requests(jdk: &Jdk) {
    let program = Program::of(jdk, "async.OwnExecutors").option("methods=OwnExecutors.request");
    match jdk.version {
        ..21 => check_ways(program, 9),
        _ => check_ways(program.flag("--enable-preview").argument("scopes"), 10),
    }
}

fn the_tasks_of_libraries_lie_under_their_requests(jdk: &Jdk) {
    check_ways(Program::server(jdk, "HandOffs").option("methods=HandOffs.request"), 34);
}

fn a_shared_timeout_is_not_put_under_a_request_that_cancelled_it(jdk: &Jdk) {
    let recorded = Program::of(jdk, "async.SharedTimeout").option("methods=SharedTimeout.request").record();
    assert_eq!(recorded.process.text(), "timed out\n");
    let calls = recorded.clean().calls();
    assert_eq!(Vec::from_iter(of(&calls, "timeOut").map(|run| origin_of(run, &calls))), [UNKNOWN]);
}

const UNKNOWN: &str = "unknown";

/// The first argument of the request that the call lies under.
fn origin_of<'a>(call: &'a Value, calls: &'a [Value]) -> &'a str {
    let path = std::iter::successors(Some(call), |it| calls.iter().find(|up| up["id"] == it["parent"]));
    let root = path.last().unwrap();
    if root["method"] == "stray" { UNKNOWN } else { first_text(root) }
}

fn first_text(call: &Value) -> &str {
    text(&call["args"][0]["text"]).trim_matches('"')
}

fn each_run_of_a_shared_task_lies_under_the_request_that_caused_it(jdk: &Jdk) {
    let tape = Program::of(jdk, "async.SharedTasks").option("methods=SharedTasks.request").record().clean();
    let calls = tape.calls();
    let runs = of(&calls, "flush").map(|run| [origin_of(run, &calls), text(&run["result"]["text"]).trim_matches('"')]);
    assert_eq!(runs.collect::<Vec<_>>(), ["pool", "main", "pool", "box"].map(|thread| [thread; 2]));
}

fn a_shared_task_is_under_no_request_where_its_cause_is_in_doubt(jdk: &Jdk) {
    let program = Program::of(jdk, "async.SharedTasksElsewhere").option("methods=SharedTasksElsewhere.request");
    let calls = program.record().clean().calls();
    let runs_of = |way| of(&calls, "flush").filter(move |run| first_text(run) == way);
    let origins = |way| Vec::from_iter(runs_of(way).map(|run| origin_of(run, &calls)));
    assert_eq!(origins("dropped"), [UNKNOWN]);
    assert_eq!(origins("two pools"), [UNKNOWN, UNKNOWN, "gives"]);
    assert_eq!(origins("listener"), [UNKNOWN]);
    assert_eq!(origins("wrapped"), ["has it wrapped", "gives"]);
    assert_eq!(origins("chosen"), ["gives"]);
    assert_eq!(origins("busy"), ["gives"; 500]);
    assert_eq!(origins("passed"), ["gives", "calls"]);
    assert_eq!(origins("kept"), ["gives"]);
    assert!(runs_of("kept").all(|run| run["thread"] == "worker"));
    assert_eq!(origins("decorated"), ["gives", "gives too"]);
    assert!(runs_of("decorated").all(|run| run["thread"] != "worker"));
}

fn each_run_of_a_task_that_is_handed_to_several_executors_is_followed(jdk: &Jdk) {
    let calls = Program::of(jdk, "async.FanOut").option("methods=FanOut.request").record().clean().calls();
    let run = |it| format!("{} did {} on {}", origin_of(it, &calls), first_text(it), text(&it["thread"]));
    let on_both = |id| ["first", "second"].map(|pool| format!("{id} did {id} on {pool}"));
    assert_eq!(Vec::from_iter(of(&calls, "work").map(run)), [1, 2, 2].map(on_both).concat());
}

fn a_put_and_its_take_name_each_other_and_a_stray_task_says_so(jdk: &Jdk) {
    let tape = Program::of(jdk, "async.OwnQueue")
        .option("methods=OwnQueue.begin,OwnQueue.post,OwnQueue.ring")
        .record()
        .clean();
    let calls = tape.calls();
    assert_eq!([of(&calls, "post").count(), of(&calls, "collect").count()], [10, 10]);
    for (post, collect) in of(&calls, "post").zip(of(&calls, "collect")) {
        assert_eq!(first_argument(post), first_argument(collect));
        assert_eq!([&post["events"][0]["taken_by"], &collect["events"][0]["put_by"]], [&collect["id"], &post["id"]]);
        assert!(post["parent"].is_null() && collect["parent"] != post["id"]);
    }
    let rung = of(&calls, "ring").flat_map(|call| call["events"].as_array().unwrap());
    assert_eq!(rung.map(|it| (text(&it["event"]), &it["taken_by"])).collect::<Vec<_>>(), [("put", &Value::Null); 3]);
    let strays: Vec<_> = tape.json("list").into_iter().filter(|it| it["origin_unknown"] == true).collect();
    assert!(strays.len() == 1 && of(&calls, "sweep").map(|it| &it["parent"]).eq([&strays[0]["id"]]), "{strays:?}");
}
