//! Real libraries, and the workloads whose calls can be counted by hand.

#[path = "workloads_diffs.rs"]
mod diffs;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, built, text};

pub fn scenarios() -> Vec<Scenario> {
    let own = vec![
        Scenario::of(a_spring_boot_jar_shows_the_way_from_proxy_to_database).since(17),
        Scenario::core(fib_and_mixed_have_exactly_their_calls).since(17),
        Scenario::of(jackson_builds_its_deserialiser_once).since(17),
        Scenario::of(jackson_and_h2_under_load_record_whole).since(17),
    ];
    own.into_iter().chain(diffs::scenarios()).collect()
}

/// These print their timing on stderr, so only stdout is compared.
fn record_rounds(jdk: &Jdk, class: &str, rounds: &str) -> Tape {
    let program = Program::workload(jdk, class)
        .option(&format!("methods=**.{class}.round"))
        .argument(rounds)
        .option("budget=none");
    let recorded = program.record_alone();
    assert_eq!(recorded.process.text(), program.run_plain().text());
    recorded.clean()
}

fn fib_and_mixed_have_exactly_their_calls(jdk: &Jdk) {
    assert_eq!(record_rounds(jdk, "Fib", "80").counts(), (80, 19_422_880));
    assert_eq!(record_rounds(jdk, "Mixed", "80").counts(), (80, 16_000_080));
}

fn jackson_and_h2_under_load_record_whole(jdk: &Jdk) {
    for class in ["Json", "Sql"] {
        let rounds = record_rounds(jdk, class, "10").json("list");
        assert_eq!(rounds.len(), 10);
        assert!(rounds.iter().all(|round| round["outcome"] == "returned" && round["calls"].as_u64() > Some(100_000)));
    }
}

fn jackson_builds_its_deserialiser_once(jdk: &Jdk) {
    let tape = Program::workload(jdk, "JacksonDemo").option("methods=**.ObjectMapper.readValue").record().clean();
    let calls = tape.calls();
    let sizes = |is_wanted: &dyn Fn(&serde_json::Value) -> bool| -> [u64; 2] {
        let sizes = calls.iter().filter(|call| is_wanted(call)).map(|call| call["calls"].as_u64().unwrap());
        sizes.collect::<Vec<_>>().try_into().unwrap()
    };
    let (whole, finding) =
        (sizes(&|call| call["parent"].is_null()), sizes(&|call| call["method"] == "_findRootDeserializer"));
    assert!((4000..6000).contains(&whole[0]) && (250..350).contains(&whole[1]), "{whole:?}");
    assert!(finding[0] > whole[0] / 2 && finding[1] < 10, "{finding:?}");
    let reading = calls.iter().find(|call| call["method"] == "_readMapAndClose").unwrap();
    assert_eq!([&reading["args"][0]["name"], &reading["args"][1]["name"]], ["p0", "valueType"], "not a local's name");
    let first_screen = tape.run("tree").text();
    assert!(first_screen.lines().count() < 90 && first_screen.matches(".buildBeanDeserializer(").count() == 1);
}

fn a_spring_boot_jar_shows_the_way_from_proxy_to_database(jdk: &Jdk) {
    let program =
        Program::launched_by(jdk, &["-jar", &built("programs/jars/shop.jar")]).flag("-XX:TieredStopAtLevel=1");
    let tape = program.option("methods=**.Stock.add").record().clean();
    let calls = tape.calls();
    let insert = calls.iter().find(|call| {
        text(&call["class"]).starts_with("org.h2.jdbc.") && text(&call["method"]).starts_with("executeUpdate")
    });
    let shown = tape.json(&format!("show {}", text(&insert.unwrap()["id"]))).remove(0);
    let mut path = shown["ancestors"].as_array().unwrap().iter().map(|ancestor| text(&ancestor["class"]));
    for step in ["Stock$$SpringCGLIB$$", ".TransactionInterceptor", "org.hibernate.", "com.zaxxer.hikari."] {
        assert!(path.any(|class| class.contains(step)), "{step} is not on the way");
    }
    let own: Vec<_> = calls.iter().filter(|call| call["own"] == true).map(|call| text(&call["method"])).collect();
    assert_eq!(own[..2], ["add", "<init>"], "own classes are found under the launcher");
}
