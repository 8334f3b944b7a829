//! What weaving must leave as it is.

use calltape_integration_tests::{Jdk, Program, Scenario, assert_like, built, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(null_pointer_messages_and_lines_stay),
        Scenario::of(hot_methods_are_still_inlined_and_compiled),
        Scenario::core(an_empty_finalizer_makes_no_object_finalizable),
        Scenario::core(verifying_an_old_class_loads_no_further_class),
        Scenario::core(an_overflow_gets_one_line_that_names_the_flag),
        Scenario::core(no_hook_lets_an_overflow_out),
    ]
}

fn null_pointer_messages_and_lines_stay(jdk: &Jdk) {
    for (classes, name) in [("classes", Some("kind")), ("classes-without-names", None)] {
        let main = ["-cp", &built(&format!("programs/{classes}")), "programs.bytecode.NullPointerMessages"];
        let recorded = Program::launched_by(jdk, &main).record();
        let printed = recorded.process.text();
        let failed = &recorded.clean().calls()[1];
        assert_eq!(failed["args"][0]["name"].as_str(), name);
        if jdk.version >= 17 {
            assert!(printed.contains(text(&failed["thrown"]["message"])), "the tape has the computed message");
        }
    }
}

fn hot_methods_are_still_inlined_and_compiled(jdk: &Jdk) {
    let flags = ["-Xbatch", "-XX:-TieredCompilation", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintCompilation"];
    let program = flags.into_iter().fold(Program::of(jdk, "bytecode.HotMethods"), Program::flag);
    let recorded = program.option("methods=generated.*.run").option("record-fields=none").record_alone();
    let log = recorded.process.text();
    let compilations = |method| log.lines().filter(|line| line.contains(method)).collect::<Vec<_>>();
    let locked = compilations("HotMethods::locked");
    assert!(!locked.is_empty() && locked.iter().all(|line| !line.contains("SKIPPED")), "{locked:?}");
    let getter = compilations("HotMethods::count (")[0];
    let bytes: u32 = getter.split(['(', ' ']).rev().nth(1).unwrap().parse().unwrap();
    assert!(bytes <= 35, "a getter must stay within the JIT's limit for inlining: {getter}");
    assert_like(text(&recorded.clean().info()["notes"][0]), "generated.Large.run: probes take it past 8,000 bytes*");
}

fn an_empty_finalizer_makes_no_object_finalizable(jdk: &Jdk) {
    let recorded = Program::of(jdk, "bytecode.Finalizers").option("methods=Resource.finalize,Money.finalize").record();
    assert_eq!(recorded.process.text(), "false true true\n");
    assert_eq!(recorded.tape.methods(), ["finalize"], "the one with a body");
    assert_like(&recorded.process.complaints().join("\n"), "*Money.finalize matched nothing; an empty finalize() *");
    assert_like(text(&recorded.tape.info()["notes"][0]), "*$Money.finalize: it is empty and has no row*");
}

fn verifying_an_old_class_loads_no_further_class(jdk: &Jdk) {
    let program = Program::of(jdk, "bytecode.OldVersions").option("methods=Legacy.run").option("record-fields=**");
    let recorded = program.record();
    assert_eq!(recorded.process.text(), "null 1 3 null []\n".repeat(3));
    let methods = ["run", "writes", "reflects", "returns", "locals", "assigns", "made", "<init>"];
    assert_eq!(recorded.clean().methods(), methods.repeat(3));
}

fn an_overflow_gets_one_line_that_names_the_flag(jdk: &Jdk) {
    for way in ["caught", "uncaught", "caught-at-the-end"] {
        for setting in ["methods=TooDeep.main", "start=api"] {
            let program = Program::of(jdk, "limits.TooDeep").argument(way).option(setting);
            let (plain, recorded) = (program.run_plain(), program.record_alone().process);
            assert_eq!((&recorded.stdout, recorded.status), (&plain.stdout, plain.status));
            let lines = recorded.complaints().into_iter().filter(|line| line.contains("-Xss"));
            assert_eq!(lines.count(), 1, "{way} with {setting}");
        }
    }
}

fn no_hook_lets_an_overflow_out(jdk: &Jdk) {
    let program = Program::of(jdk, "async.FullStack").flag("-Xint").option("exclude-types=Unwoven");
    // The JVM warns of each overflow within a lock, and those differ.
    assert_eq!(program.record_alone().process.text(), "[]\n");
}
