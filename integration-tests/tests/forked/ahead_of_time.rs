//! Programs that `calltape weave` has woven, run as it says and with no agent.

#[path = "../woven/mod.rs"]
pub mod woven;

use std::fs;

use calltape_integration_tests::{Finished, Jdk, Scenario, Tape, agent_jar, assert_like, built, snapshot, text};

use self::woven::{JACKSON, Workshop, assert_same_calls, libraries, printed};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(jackson_has_the_same_calls_and_values_as_under_the_agent).since(17),
        Scenario::core(a_jar_records_once_with_or_without_the_agent),
        Scenario::of(a_module_runs_on_the_module_path_and_as_a_patch).since(11),
        Scenario::of(a_proxy_that_only_collect_saw_is_recorded).since(17),
        Scenario::of(a_collected_class_is_swapped_in_where_it_is_defined).since(17),
        Scenario::of(listed_fields_are_recorded),
        Scenario::of(a_spring_boot_jar_is_woven_within).since(17),
        Scenario::of(a_program_runs_on_where_native_access_is_denied).since(24),
    ]
}

fn agent() -> String {
    format!("'-javaagent:{}'", agent_jar())
}

fn plain_line(libraries: &[String], main: &str) -> String {
    format!("java -cp 'classes:{}' {main}", libraries.join(":"))
}

fn own_methods(tape: &Tape) -> Vec<String> {
    tape.calls().iter().filter(|call| call["own"] == true).map(|call| text(&call["method"]).to_owned()).collect()
}

fn jackson_has_the_same_calls_and_values_as_under_the_agent(jdk: &Jdk) {
    let (shop, jackson) = (Workshop::new(jdk), libraries(&JACKSON));
    shop.take_classes("workloads/classes", "workloads/JacksonDemo");
    let weaving = shop.weave("--out woven --methods **.ObjectMapper.readValue classes", &jackson);
    assert_eq!(weaving.stderr, "");
    // Jackson iterates over maps whose keys hash by identity, and the JVM draws those from a generator.
    let same_hashes = "-XX:+UnlockExperimentalVMOptions -XX:hashCode=2";
    let woven = shop.record(&printed(&weaving, "On the class path"), same_hashes, "woven.tape");
    // Jackson reads an annotation, through a proxy that the JDK makes and only the agent can weave.
    let options = "'-Dcalltape.methods=**.ObjectMapper.readValue' '-Dcalltape.exclude-types=**.$Proxy*'";
    let flags = format!("{same_hashes} {} {options}", agent());
    let original = shop.record(&plain_line(&jackson, "workloads.JacksonDemo"), &flags, "agent.tape");

    assert_eq!(woven.process.text(), original.process.text());
    let (woven, original) = (woven.clean(), original.clean());
    assert!(woven.counts().1 > 4000 && woven.counts() == original.counts());
    assert_same_calls(&woven, &original, &[]);
    assert_like(text(&woven.calls()[0]["result"]["text"]), r#"*Person@*firstName="Ada"*"Mending clocks"*"#);
}

fn a_jar_records_once_with_or_without_the_agent(jdk: &Jdk) {
    let (shop, jar) = (Workshop::new(jdk), built("programs/jars/basics.jar"));
    let line = printed(&shop.weave("--out woven", std::slice::from_ref(&jar)), "On the class path");
    let original = shop.record(&format!("java -jar '{jar}'"), &agent(), "agent.tape");
    for flags in ["-Xcheck:jni -XX:+AllowUserSignalHandlers".to_owned(), agent()] {
        let woven = shop.record(&line, &flags, "woven.tape");
        assert_eq!(woven.process.text(), original.process.text());
        assert_like(woven.process.stderr.trim_end(), "calltape: recording to *woven.tape");
        assert_eq!(snapshot::describe(&woven), snapshot::describe(&original), "with {flags}");
    }
    let off = shop.record(&line, "-Dcalltape.off", "off.tape");
    assert_eq!((off.process.text(), &*off.process.stderr), (original.process.text(), ""));
    assert!(!off.tape.path.exists());
}

fn a_module_runs_on_the_module_path_and_as_a_patch(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.take_classes("programs/module", "");
    Finished::of(&mut shop.shell(&format!("{} cf app.jar -C classes .", jdk.tool("jar")), "")).text();
    let weaving = shop.weave("app.jar --own-jars app.jar --out woven", &[]);
    for heading in ["On the module path", "Over the original modules"] {
        let woven = shop.record(&printed(&weaving, heading), "", "run.tape");
        assert_eq!(woven.process.text(), "programs.modular can open String: false\n");
        assert_eq!(own_methods(&woven.clean()), ["main", "canOpen"], "{heading}");
    }
}

fn a_proxy_that_only_collect_saw_is_recorded(jdk: &Jdk) {
    const PROXY: &str = "programs.ahead.Advised$$SpringCGLIB$$0";
    let (shop, spring) =
        (Workshop::new(jdk), libraries(&["spring-aop-", "spring-core-", "spring-beans-", "spring-jcl-"]));
    shop.take_classes("programs/classes", "programs/ahead/Advised");
    let flags = format!("{} -Dcalltape.collect=collected", agent());
    shop.record(&plain_line(&spring, "programs.ahead.Advised"), &flags, "trial.tape").clean();
    assert!(shop.path("collected/programs/ahead/Advised.class").is_file());

    let classes_of_twice = |inputs: &str| {
        let weaving = shop.weave(&format!("--out woven --packages programs {inputs}"), &spring);
        let woven = shop.record(&printed(&weaving, "On the class path"), "-Dspring.aot.enabled=true", "woven.tape");
        assert_eq!(woven.process.text(), "41\n");
        let calls = woven.clean().calls().into_iter().filter(|call| call["method"] == "twice");
        calls.map(|call| format!("{} {}", text(&call["class"]), text(&call["result"]["text"]))).collect::<Vec<_>>()
    };
    assert_eq!(classes_of_twice("classes"), ["programs.ahead.Advised 40"]);
    assert_eq!(classes_of_twice("collected classes"), [&format!("{PROXY} 41"), "programs.ahead.Advised 40"]);
    let kept = walkdir::WalkDir::new(shop.path("woven/collected")).into_iter().map(|file| file.unwrap().into_path());
    let kept: Vec<_> = kept.filter(|file| file.is_file()).collect();
    assert!(kept.iter().all(|file| file.to_string_lossy().contains("$$SpringCGLIB$$")), "{kept:?}");
}

fn a_collected_class_is_swapped_in_where_it_is_defined(jdk: &Jdk) {
    let (shop, class) = (Workshop::new(jdk), "programs.ahead.Defines");
    shop.take_classes("programs/classes", "programs/ahead/Defines");
    let asm = fs::read_dir(built("programs/lib")).unwrap().map(|jar| jar.unwrap().path().display().to_string());
    let asm: Vec<_> = asm.filter(|jar| jar.contains("/asm-")).collect();
    let flags = format!("{} -Dcalltape.collect=collected", agent());
    let trial = shop.record(&(plain_line(&asm, class) + " 1"), &flags, "trial.tape");
    let weaving = shop.weave("--out woven --packages programs --methods **.answer classes collected", &asm);
    let answers = |number: &str| {
        let woven = shop.record(&format!("{} {number}", printed(&weaving, "On the class path")), "", "woven.tape");
        let classes: Vec<_> = woven.tape.calls().iter().map(|call| text(&call["class"]).to_owned()).collect();
        (woven.process.text(), classes.join(" "))
    };
    let recorded = "programs.ahead.ByLookup programs.ahead.ByLoader programs.ahead.WithDomain";
    assert_eq!(answers("1"), (trial.process.text(), recorded.to_owned()), "all but the isolated loader's");
    assert_eq!(answers("2"), ("2\n".repeat(4), String::new()), "other bytes are left alone");
}

/// No class is own, so the weaver has to ask whose fields are recorded.
fn listed_fields_are_recorded(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.take_classes("programs/classes", "programs/values/Fields");
    Finished::of(&mut shop.shell(&format!("{} cf app.jar -C classes .", jdk.tool("jar")), "")).text();
    let weaving = shop.weave("app.jar --out woven --methods Fields.update --record-fields Address", &[]);
    assert_like(&weaving.complaints().concat(), "no woven class counts as your own*");
    let line = printed(&weaving, "On the class path").replace("MAIN_CLASS", "programs.values.Fields");
    assert_like(
        snapshot::describe(&shop.record(&line, "", "run.tape")).lines().last().unwrap(),
        r#"*.city = "Bergen""#,
    );
}

fn a_spring_boot_jar_is_woven_within(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.take_classes("workloads/classes", "workloads/JacksonDemo");
    fs::create_dir_all(shop.path("boot/BOOT-INF/lib")).unwrap();
    fs::rename(shop.path("classes"), shop.path("boot/BOOT-INF/classes")).unwrap();
    for (number, jar) in libraries(&JACKSON).iter().enumerate() {
        fs::copy(jar, shop.path(&format!("boot/BOOT-INF/lib/{number}.jar"))).unwrap();
    }
    shop.write(
        "manifest",
        "Main-Class: org.springframework.boot.loader.launch.JarLauncher\nStart-Class: workloads.JacksonDemo\n",
    );
    let (jar, launcher) = (jdk.tool("jar"), built("programs/jars/shop.jar"));
    let pack = format!("cd boot && {jar} xf '{launcher}' org META-INF/services && {jar} cfm0 ../app.jar ../manifest .");
    Finished::of(std::process::Command::new("sh").args(["-c", &pack]).current_dir(shop.path(""))).text();

    let weaving = shop.weave("app.jar --out woven --packages workloads,com.fasterxml.jackson.core.json", &[]);
    let tape = shop.record(&printed(&weaving, "On the class path"), "", "run.tape").clean();
    assert_eq!(own_methods(&tape), ["main", "<init>", "<init>"]);
    assert!(tape.methods().contains(&"nextToken".to_owned()));
}

fn a_program_runs_on_where_native_access_is_denied(jdk: &Jdk) {
    let (shop, jar) = (Workshop::new(jdk), built("programs/jars/basics.jar"));
    let line = printed(&shop.weave("--out woven", std::slice::from_ref(&jar)), "On the class path");
    let denied =
        Finished::of(&mut shop.shell(&line.replacen("java", &jdk.tool("java"), 1), "--illegal-native-access=deny"));
    assert_eq!(denied.text(), Finished::of(&mut shop.shell(&format!("java -jar '{jar}'"), "")).text());
    assert_like(denied.stderr.trim_end(), "calltape: *--enable-native-access=ALL-UNNAMED*");
}
