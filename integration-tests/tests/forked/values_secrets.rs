//! Two lists: what must be hidden, and what must show.

use std::collections::BTreeSet;

use calltape_format::Tape;
use calltape_integration_tests::{Jdk, Program, Scenario};
use regex_lite::Regex;

const SOURCE: &str = include_str!("../../programs/src/java17/java/programs/values/Leaks.java");

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::of(no_secret_reaches_the_tape_or_the_rings_and_nothing_else_is_hidden)]
}

fn no_secret_reaches_the_tape_or_the_rings_and_nothing_else_is_hidden(jdk: &Jdk) {
    let arguments = ["-p", "canaryM", "--password=canaryN", "--api-key", "canaryO", "-p", "8080", "shown25"];
    let program = arguments.into_iter().fold(Program::with_libraries(jdk, "values.Leaks"), Program::argument);
    let program =
        program.env("DB_PASS", "canary-of-the-environment").env("STRIPE_KEY", "canaryP").env("CACHE_KEY", "shown26");
    // Guava has the secret in its optional before any name gives that away.
    let program = program.option("exclude-packages=com.google,programs.jarred");
    let (secret, plain) =
        (Regex::new(r"(?i)canary\S{0,20}|\b4111[0-9 ]{4}").unwrap(), Regex::new(r"shown\d\d|77700\d\d").unwrap());
    let times = Regex::new(r#"_ns":\d+|"started":"[^"]*"|@[0-9a-f]+|"identity":"\w+""#).unwrap();
    let all =
        |pattern: &Regex, text: &str| pattern.find_iter(text).map(|it| it.as_str().to_owned()).collect::<BTreeSet<_>>();
    // With the program's classes alone, the rings still have its first event at the end.
    let alone = program.clone().option("packages=programs");
    for (program, is_whole) in [(program.clone(), false), (program.with_fault("no-copies"), false), (alone, true)] {
        let _ = std::fs::remove_file(program.path("copied.rings"));
        let tape = program.record_alone().clean();
        let definitions = Tape::open(&tape.path).unwrap().definitions().clone();
        let decoded = format!("{:?}{:?}", definitions.process, definitions.notes)
            + &times.replace_all(&tape.run("tree --json").text(), "");
        let rings = String::from_utf8_lossy(&std::fs::read(program.path("copied.rings")).unwrap()).replace('\0', "");
        assert_eq!([&decoded, &rings].map(|text| all(&secret, text)), [BTreeSet::new(), BTreeSet::new()]);
        if is_whole {
            assert!(
                rings.contains("shown25") && rings.contains("shown18"),
                "the rings are not searched as they are written"
            );
        } else {
            assert_eq!(all(&plain, &decoded), all(&plain, &format!("{SOURCE} shown25 shown26")));
            assert!(decoded.contains(r#"\"-p\", \"8080\""#));
        }
    }
}
