//! The staged bugs of `docs/recipes.md`, each answered from one recording with the commands given there.

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, assert_like, built, calltape, project, text};
use calltape_options::Allowance;

pub fn scenarios() -> Vec<Scenario> {
    let scenarios = [
        Scenario::of(a_transaction_fits_a_screen_and_two_runs_of_it_agree),
        Scenario::of(each_test_has_its_own_work_on_a_shared_pool),
        Scenario::of(repeated_statements_are_counted_with_their_values),
    ];
    let recipes = [
        with_and_without_budget(a_missing_rollback_shows_in_the_tree),
        with_and_without_budget(a_null_field_is_found_by_its_value),
        with_and_without_budget(the_earlier_test_that_changed_a_fixture_is_named),
        with_and_without_budget(an_exception_that_a_pool_swallowed_has_a_row),
        with_and_without_budget(a_flaky_test_differs_from_itself_in_an_order),
        with_and_without_budget(the_return_that_was_taken_shows_with_its_local),
        with_and_without_budget(a_null_is_followed_to_the_line_that_made_it),
    ];
    scenarios.into_iter().chain(recipes.into_iter().flatten()).map(|scenario| scenario.since(17)).collect()
}

/// The budget is the one that a test gives to libraries.
fn with_and_without_budget<F: Fn(&Jdk, &str) + Copy + Send + Sync + 'static>(recipe: F) -> [Scenario; 2] {
    let name = std::any::type_name::<F>().trim_start_matches("forked::");
    ["budget=none".to_owned(), format!("budget={}", Allowance::OF_TESTS.library)].map(|budget| {
        let name = format!("{name} with {budget}");
        Scenario::of(move |jdk| recipe(jdk, &budget)).named(name)
    })
}

fn bug(jdk: &Jdk, class: &str) -> Program {
    let listener = ["junit", "api"].map(|name| built(&format!("install/calltape/lib/calltape-{name}.jar"))).join(":");
    let class_path = format!("{}:{}:{listener}", built("bugs/classes"), built("bugs/lib/*"));
    Program::launched_by(jdk, &["-cp", &class_path, &format!("bugs.{class}")]).flag("-XX:TieredStopAtLevel=1")
}

fn record(program: Program) -> Tape {
    let recorded = program.record_alone();
    recorded.process.text();
    recorded.tape
}

fn tests(jdk: &Jdk, class: &str) -> Program {
    bug(jdk, "RunTests").option("tests").argument(&format!("bugs.{class}"))
}

/// Each of the texts is on a later line than the one before.
#[track_caller]
fn assert_in_order(output: &str, texts: &[&str]) {
    let mut lines = output.lines();
    texts
        .iter()
        .for_each(|text| assert!(lines.any(|line| line.contains(text)), "{text} is not in its place in\n{output}"));
}

fn a_null_field_is_found_by_its_value(jdk: &Jdk, budget: &str) {
    let tape = record(bug(jdk, "NullField").option(budget));
    assert_in_order(&tape.run("tree --app").text(), &["postalCode=null}"]);
    assert_in_order(
        &tape.run("find postal_code --method DeserializationContext.handleUnknown*").text(),
        &[".handleUnknownProperty("],
    );
    let feature = tape.json("find FAIL_ON_UNKNOWN_PROPERTIES --method isEnabled");
    assert_like(text(&feature[0]["text"]), "*.isEnabled(*FAIL_ON_UNKNOWN_PROPERTIES) → false");
}

fn each_test_has_its_own_work_on_a_shared_pool(jdk: &Jdk) {
    let tape = record(tests(jdk, "SharedPoolTest"));
    for item in ["tea", "coffee"] {
        let calls = tape.json(&format!("tree --test {item}"));
        let weighed = calls.iter().filter(|call| call["method"] == "weigh").map(|call| text(&call["args"][0]["text"]));
        assert_eq!(weighed.collect::<Vec<_>>(), [format!("\"{item}\"")]);
    }
}

fn a_missing_rollback_shows_in_the_tree(jdk: &Jdk, budget: &str) {
    let tape = record(bug(jdk, "MissingRollback").option(budget));
    let steps = [
        ".doBegin(",
        "balance - ? where name = ?  [30, \"savings\"] → 1",
        "[30, \"holiday\"] → 0",
        "(\"no account holiday\")) → false",
        ".commit()",
    ];
    assert_in_order(&tape.run("tree --app --method transfer").text(), &steps);
    let transactions = tape.json("sql --method transfer");
    assert_eq!((transactions.len(), &transactions[0]["outcome"]), (1, &"committed".into()));
    let statements = transactions[0]["statements"].as_array().unwrap();
    assert_eq!(statements.len(), 2, "the pool's wrappers add none");
    assert!(statements.iter().all(|it| it["count"] == 1 && it["caller"] == "MissingRollback.Bank.transfer"));
}

fn the_earlier_test_that_changed_a_fixture_is_named(jdk: &Jdk, budget: &str) {
    let tape = record(tests(jdk, "TaxTest").option(budget));
    let steps = [
        "test TaxTest.homeOrdersAreTaxed() failed: AssertionFailedError",
        "rate(country: \"US\") → 0",
        "assertEquals(",
    ];
    assert_in_order(&tape.run("tree --app --failed").text(), &steps);
    let write = tape.json("writes Address.country").pop().unwrap();
    assert_eq!([&write["test"], &write["write"]["value"]], ["TaxTest.exportsAreFreeOfTax()", "\"US\""]);
    let life = tape.json(&format!("object {}", text(&write["write"]["object"])));
    assert!(life.iter().any(|episode| episode["role"] == "written" && episode["id"] == write["id"]));
    assert_eq!(life.last().unwrap()["test"], "TaxTest.homeOrdersAreTaxed()");
}

fn an_exception_that_a_pool_swallowed_has_a_row(jdk: &Jdk, budget: &str) {
    let tape = record(bug(jdk, "SwallowedInPool").option(budget));
    assert_in_order(
        &tape.run("summary").text(),
        &["cannot send the invoice", "swallowed", "next: calltape exceptions"],
    );
    let rows = tape.json("exceptions");
    assert_eq!(rows.iter().map(|row| text(&row["fate"])).collect::<Vec<_>>(), ["caught_unseen", "wrapped"]);
    assert_eq!(rows[0]["causes"][0]["message"], "For input string: \"12,50\"");
    assert_like(text(&rows[0]["thrown_at"]), "bugs.SwallowedInPool.send(SwallowedInPool.java:*)");
    assert_like(text(&rows[0]["origin"]["text"]), "SwallowedInPool.send(amount: \"12,50\") threw *");
}

fn a_flaky_test_differs_from_itself_in_an_order(jdk: &Jdk, budget: &str) {
    let tape = record(tests(jdk, "CarrierTest").option(budget));
    // The first repetition also initialises classes.
    let tests = tape.json("list --test picksRail").split_off(1);
    let run = |outcome: &str| {
        let test = tests.iter().find(|test| test["span"]["kind"] == "test" && test["span"]["outcome"] == outcome);
        format!("{}:{}", tape.path.display(), text(&test.unwrap()["id"]))
    };
    let diff = Finished::of(calltape().args(["diff", &run("passed"), &run("failed"), "--app"]));
    assert_eq!(diff.status.code(), Some(1));
    let steps = [
        "cheapest: argument offers has the same items in another order",
        "cheapest: result differs",
        "\"rail\"",
        "\"road\"",
    ];
    assert_in_order(&String::from_utf8_lossy(&diff.stdout), &steps);
}

fn a_transaction_fits_a_screen_and_two_runs_of_it_agree(jdk: &Jdk) {
    let shop = || Program::workload(jdk, "shop.ShopApp").flag("-XX:TieredStopAtLevel=1").option("methods=**.Stock.add");
    let (first, second) = (record(shop()), record(shop()));
    let tree = first.run("tree --app --all").text();
    assert!(tree.lines().count() < 30, "{tree}");
    assert_in_order(
        &tree,
        &[
            ".doBegin(",
            "add(name: \"teapot\")",
            "SQL insert into item (name,id) values (?,?)  [\"teapot\", 1]",
            ".commit()",
        ],
    );
    assert_like(first.run(&format!("diff {} --app", second.path.display())).text().trim(), "No difference in * calls.");
}

fn repeated_statements_are_counted_with_their_values(jdk: &Jdk) {
    let tape = record(Program::workload(jdk, "Sql").argument("1"));
    let statements = tape.json("sql").remove(0)["statements"].take();
    let outline: Vec<_> =
        statements.as_array().unwrap().iter().map(|it| (text(&it["caller"]), it["count"].as_u64().unwrap())).collect();
    assert_eq!(outline, [("Sql.<init>", 1), ("Sql.round", 200), ("Sql.findName", 200)]);
    assert_eq!(statements[1]["executions"][7]["values"], serde_json::json!(["7", "\"item-7\"", "7"]));
    assert!(tape.run("tree --app --all").text().lines().count() < 80, "the loop is not folded");
}

/// The number of the first line of a staged bug's source that has this text.
fn line_with(class: &str, part: &str) -> usize {
    let source =
        std::fs::read_to_string(project(&format!("integration-tests/bugs/src/main/java/bugs/{class}.java"))).unwrap();
    source.lines().position(|code| code.contains(part)).unwrap() + 1
}

fn the_return_that_was_taken_shows_with_its_local(jdk: &Jdk, budget: &str) {
    let tape = record(tests(jdk, "VersionTest").option(budget));
    let tree = tape.run("explain").text();
    let row = tree.lines().find(|row| row.contains(".isVersion(text: \"2.7\") → false")).expect(&tree);
    let id = row.split(' ').next().unwrap();
    let listing = tape.run(&format!("lines {id} --source {}", project("integration-tests/bugs").display())).text();
    let test = line_with("VersionTest", "digitsAfter < 1");
    let rows =
        [format!("{} >", test - 1), "│ digitsAfter = 0".to_owned(), format!("{test} >"), format!("{} >", test + 1)];
    assert_in_order(&listing, &rows.each_ref().map(String::as_str));
    assert_like(
        listing.lines().find(|row| row.contains("returned")).unwrap(),
        &format!("{} > *return false;*", test + 1),
    );
    assert_in_order(&tape.run("summary").text(), &["Behind the failure", "digitsAfter = 0"]);
}

fn a_null_is_followed_to_the_line_that_made_it(jdk: &Jdk, budget: &str) {
    let tape = record(tests(jdk, "LabelTest").option(budget));
    let failed = tape.json("list --failed");
    let links = tape.json(&format!("why {}", text(&failed[0]["id"])));
    let mut lines: Vec<_> = links.iter().map(|link| link["line"].as_u64().unwrap() as usize).collect();
    lines.dedup();
    let expected =
        ["city.toUpperCase(Locale.ROOT)", "city = place", "parcel.sendTo(city)", "city = cityOf(", "cities.get(key)"];
    assert_eq!(lines, expected.map(|part| line_with("LabelTest", part)));
    assert!(links.iter().all(|link| link["guess"].is_null()), "{links:#?}");
    assert_like(text(&links.last().unwrap()["text"]), "*cities.get(…) returned null for \"150\"*");
}
