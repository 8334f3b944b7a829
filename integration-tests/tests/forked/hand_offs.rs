//! Work on other threads and in coroutines, where its order or its threads differ from run to run.

#[path = "hand_offs_executors.rs"]
mod executors;
#[path = "hand_offs_throws.rs"]
mod throws;

use std::collections::HashMap;

use calltape_integration_tests::{Jdk, Program, Scenario, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(fork_join_tasks_and_parallel_streams_stay_in_their_trees),
        Scenario::core(each_stage_hangs_under_the_call_that_added_it),
        Scenario::of(a_fork_join_pool_schedules_too).since(25),
        Scenario::of(ten_thousand_requests_through_one_pool_do_not_mix),
        Scenario::core(no_task_is_kept_alive),
        Scenario::of(an_exception_that_nobody_read_is_pointed_out),
        Scenario::core(coroutines_that_race_their_threads_stay_whole),
        Scenario::of(a_ktor_request_is_one_tree_down_to_its_sql).since(11),
    ];
    own.into_iter().chain(executors::scenarios()).chain(throws::scenarios()).collect()
}

/// The calls of each tree, its root first.
fn trees(calls: &[Value]) -> impl Iterator<Item = &[Value]> {
    calls.chunk_by(|_, next| !next["parent"].is_null())
}

fn of<'a>(calls: &'a [Value], method: &'a str) -> impl Iterator<Item = &'a Value> {
    calls.iter().filter(move |call| call["method"] == method)
}

fn first_argument(call: &Value) -> i64 {
    text(&call["args"][0]["text"]).parse().unwrap()
}

fn fork_join_tasks_and_parallel_streams_stay_in_their_trees(jdk: &Jdk) {
    let program = Program::of(jdk, "async.ForkJoin").option("methods=ForkJoin.tasks,ForkJoin.stream");
    let calls = program.flag("-Djava.util.concurrent.ForkJoinPool.common.parallelism=3").record().clean().calls();
    let [tasks, stream] = trees(&calls).collect::<Vec<_>>()[..] else { panic!("expected two trees") };

    let range =
        |call: &Value| ["from", "to"].map(|end| text(&call["this"]["fields"][end]["text"]).parse::<u8>().unwrap());
    let by_id: HashMap<_, _> = of(tasks, "compute").map(|call| (text(&call["id"]), range(call))).collect();
    assert_eq!(by_id.len(), 127);
    for half in of(tasks, "compute").skip(1) {
        let ([from, to], [first, last]) = (by_id[text(&half["parent"])], range(half));
        assert!(
            (first == from || last == to) && 2 * (last - first) == to - from && half["hand_off"] == "task",
            "{half}"
        );
    }
    let mut steps: Vec<_> = of(stream, "step").map(first_argument).collect();
    steps.sort_unstable();
    assert!(steps.into_iter().eq(0..1000) && of(stream, "step").all(|step| step["parent"] == stream[0]["id"]));
}

fn each_stage_hangs_under_the_call_that_added_it(jdk: &Jdk) {
    let program = Program::of(jdk, "async.Stages").option("methods=Stages.chain,Stages.common");
    let calls = program.option("record-lambdas=false").record().clean().calls();
    let stages = |tree: &[Value]| {
        assert!(tree[1..].iter().all(|call| call["parent"] == tree[0]["id"] && call["waited_ns"].is_u64()));
        let row =
            |call: &Value| format!("{} {}", text(&call["method"]), call["result"]["text"].as_str().unwrap_or("threw"));
        tree[1..].iter().map(row).collect::<Vec<_>>().join(", ")
    };
    let found: Vec<_> = trees(&calls).map(stages).collect();
    assert_eq!(found, ["step 2, step 3, sum 13, step 14, fail threw, recover -1, step 0", "step 101"]);
    assert_eq!([&calls[1]["thread"], &calls[2]["thread"]], ["main", "pool"]);
}

fn a_fork_join_pool_schedules_too(jdk: &Jdk) {
    let calls =
        Program::of(jdk, "async.ScheduledForkJoin").option("methods=Scheduled.recorded").record().clean().calls();
    assert_eq!((trees(&calls).count(), of(&calls, "step").count(), of(&calls, "tick").count()), (1, 1, 10));
}

fn ten_thousand_requests_through_one_pool_do_not_mix(jdk: &Jdk) {
    let program = Program::of(jdk, "async.SharedPool").option("methods=SharedPool.request");
    let calls = program.option("record-lambdas=false").record().clean().calls();
    let mut numbers = Vec::new();
    for tree in trees(&calls) {
        assert!(tree.iter().map(|call| text(&call["method"])).eq(["request", "load", "store"]));
        assert!(tree.iter().all(|call| first_argument(call) == first_argument(&tree[0])));
        numbers.push(first_argument(&tree[0]));
    }
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..10_000));
}

fn no_task_is_kept_alive(jdk: &Jdk) {
    let recorded = Program::of(jdk, "async.Collected").record();
    assert_eq!(recorded.process.text().matches("collected").count(), 3);
    assert_eq!(of(&recorded.clean().calls(), "run").count(), 3);
}

fn an_exception_that_nobody_read_is_pointed_out(jdk: &Jdk) {
    let tape = Program::of(jdk, "async.Pools").record().clean();
    assert_eq!(tape.json("summary")[0]["unread_exceptions"], 1);
    assert_eq!(tape.json("exceptions").iter().map(|row| text(&row["fate"])).collect::<Vec<_>>(), ["unread"]);
}

fn coroutines_that_race_their_threads_stay_whole(jdk: &Jdk) {
    let program = Program::of(jdk, "async.RacingCoroutines").option("methods=RacingCoroutines.hops");
    let calls = program.record().clean().calls();
    assert_eq!(trees(&calls).count(), 1000);
    for tree in trees(&calls) {
        let visits: Vec<_> = of(tree, "visit").map(first_argument).collect();
        assert_eq!(visits, [first_argument(&tree[0]); 5]);
        let results = of(tree, "withContext").chain(&tree[..1]).map(|call| &call["result"]["text"]);
        assert!(results.eq([&tree[0]["args"][0]["text"]; 6]), "{tree:?}");
    }
}

fn a_ktor_request_is_one_tree_down_to_its_sql(jdk: &Jdk) {
    let recorded = Program::service(jdk, "async.KtorShop").option("methods=KtorShop.showPrice").record_alone();
    assert_eq!(recorded.process.text(), "costs 3\n");
    let tape = recorded.clean();
    let tree = tape.run("tree --app").text();
    let rows =
        ["KtorShop.showPrice(", "KtorShop.priceOf(name: \"tea\") → 3", "newSuspendedTransaction(", "SELECT ITEMS."];
    let places = rows.map(|row| tree.find(row));
    assert!(places[0].is_some() && places.is_sorted() && tree.lines().count() < 60, "{tree}");
    assert_eq!(tape.counts().0, 1);
    assert!(!tape.run("tree --json").text().contains("COROUTINE_SUSPENDED\"}"));
}
