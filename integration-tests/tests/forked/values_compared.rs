//! Values, against what the program itself prints of them afterwards.

use calltape_integration_tests::{Jdk, Program, Scenario, is_like, text};
use regex_lite::Regex;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(the_jdks_small_values_read_as_the_program_prints_them),
        Scenario::core(set_of_has_the_order_of_its_own_jvm).since(11),
        Scenario::of(an_exceptions_fields_are_found_and_a_collection_without_items_is_a_gap),
        Scenario::of(kotlins_numbers_read_as_kotlin_prints_them),
        Scenario::of(the_collections_of_libraries_read_as_they_iterate),
        Scenario::of(library_objects_proxies_and_mocks_say_what_they_are),
        Scenario::of(a_librarys_object_is_read_where_own_code_passes_or_receives_it),
    ]
}

/// The probe and JNI must agree.
fn compare(program: Program) {
    let program = program.option("methods=programs.Compared.see").option("packages=programs");
    let (identity, type_name) = (Regex::new("@[0-9a-f]+").unwrap(), Regex::new(r"[\w.$]+([\[{])").unwrap());
    for program in [program.clone(), program.with_fault("no-copies")] {
        let recorded = program.record_alone();
        let (printed, calls) = (recorded.process.text(), recorded.clean().calls());
        assert!(!calls.is_empty() && calls.len() == printed.lines().count(), "{printed}");
        let mut wrong = Vec::new();
        for (value, expected) in calls.iter().map(|call| &call["args"][0]).zip(printed.lines()) {
            let shown = identity.replace_all(text(&value["text"]), "");
            let shown = type_name.replace_all(&shown, |it: &regex_lite::Captures<'_>| {
                if &it[0] == "${" { "${" } else { &it[1] }.to_owned()
            });
            if !is_like(&shown, expected) {
                wrong.push(format!("{}: expected {expected}, found {shown}", value["type"]));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

fn the_jdks_small_values_read_as_the_program_prints_them(jdk: &Jdk) {
    compare(Program::of(jdk, "values.SmallValues").flag("-Duser.timezone=Asia/Tokyo"));
}

fn set_of_has_the_order_of_its_own_jvm(jdk: &Jdk) {
    // Half of all JVMs iterate backwards.
    (0..3).for_each(|_| compare(Program::of(jdk, "values.SaltedOrder")));
}

fn an_exceptions_fields_are_found_and_a_collection_without_items_is_a_gap(jdk: &Jdk) {
    let [one, other] = ["a.csv", "b.csv"].map(|file| Program::of(jdk, "values.Unread").argument(file).record().clean());
    assert!(one.json("find a.csv --in exception").iter().any(|call| call["method"] == "read"));
    assert!(one.run("exceptions").text().contains(r#"{file="a.csv"}"#));
    let compared = one.run(&format!("diff {} --method keep", other.path.display()));
    assert!(compared.stderr.contains("cut short"), "{}", compared.stderr);
}

fn kotlins_numbers_read_as_kotlin_prints_them(jdk: &Jdk) {
    compare(Program::of(jdk, "kotlin.Unsigned"));
}

fn the_collections_of_libraries_read_as_they_iterate(jdk: &Jdk) {
    compare(Program::with_libraries(jdk, "values.LibraryCollections"));
}

fn library_objects_proxies_and_mocks_say_what_they_are(jdk: &Jdk) {
    compare(Program::with_libraries(jdk, "values.LibraryObjects").flag("-Dorg.jboss.logging.provider=jdk"));
}

fn a_librarys_object_is_read_where_own_code_passes_or_receives_it(jdk: &Jdk) {
    let program =
        Program::with_libraries(jdk, "values.Paging").option("packages=programs,org.springframework.data.domain");
    let tape = program.record().clean();
    let calls = tape.calls();
    let is_own = |id: &serde_json::Value| calls.iter().any(|call| call["id"] == *id && call["own"] == true);
    let mut seen = [0; 2];
    for call in &calls {
        let is_near = call["own"] == true || is_own(&call["parent"]);
        let values = call["args"].as_array().unwrap().iter().chain([&call["result"]]);
        for value in values.filter(|it| it["type"] == "org.springframework.data.domain.PageRequest") {
            assert_eq!(value["fields"]["pageSize"]["text"] == "5", is_near, "{call}");
            seen[usize::from(is_near)] += 1;
        }
    }
    assert!(seen[0] >= 2 && seen[1] >= 6, "{seen:?}");
    assert!(
        tape.run("writes PageRequest.pageSize").stderr.contains("PageRequest.pageSize"),
        "its writes are not watched"
    );
}
