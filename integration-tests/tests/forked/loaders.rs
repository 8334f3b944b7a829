//! Class loaders and modules, where a `.tree` file cannot say it.

use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, built, snapshot};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(loaders_that_lock_do_not_deadlock),
        Scenario::core(a_named_module_is_recorded_and_gains_no_access).since(11),
        Scenario::of(a_runtime_image_of_two_modules_is_enough).since(11),
        Scenario::core(classes_from_a_shared_archive_are_recorded).since(17),
        Scenario::of(classes_from_an_aot_cache_are_recorded).since(25),
    ]
}

fn loaders_that_lock_do_not_deadlock(jdk: &Jdk) {
    let program = Program::of(jdk, "loaders.CrossLoading").option("methods=CrossLoading.loaded").option("cache=off");
    assert_eq!(program.record().clean().counts(), (400, 400));
}

fn modular(jdk: &Jdk) -> Program {
    Program::launched_by(jdk, &["-p", &built("programs/module"), "-m", "programs.modular/programs.modular.Modular"])
}

fn a_named_module_is_recorded_and_gains_no_access(jdk: &Jdk) {
    let can_open = modular(jdk).record().clean().calls().remove(1);
    assert_eq!([&can_open["args"][0]["text"], &can_open["result"]["text"]], ["String.value", "false"]);
}

fn a_runtime_image_of_two_modules_is_enough(jdk: &Jdk) {
    let program = modular(jdk).option("cache=off");
    let image = program.path("image");
    Finished::of(Command::new(jdk.tool("jlink")).args(["--add-modules", "java.instrument", "--output"]).arg(&image))
        .text();
    assert_eq!(program.java(&format!("{}/bin/java", image.display())).record().clean().methods(), ["main", "canOpen"]);
}

/// `training` and `using` are the flags that name the archive. With `demand`, the JVM does not start without it.
fn records_the_same_from_archive(basics: impl Fn() -> Program, [training, using, demand]: [&str; 3]) {
    let trainer = basics();
    let archive = trainer.path("archive").display().to_string();
    let trainer = trainer.flag(&format!("{training}={archive}"));
    trainer.run_plain().text();
    let recorded = basics().flag(&format!("{using}={archive}")).flag(demand).record();
    assert_eq!(snapshot::describe(&recorded), snapshot::describe(&basics().record()));
}

fn basics_from_a_jar(jdk: &Jdk) -> Program {
    Program::launched_by(jdk, &["-jar", &built("programs/jars/basics.jar")])
}

fn classes_from_a_shared_archive_are_recorded(jdk: &Jdk) {
    // With any agent, JDK 25 logs to stdout that its own archive was made with other modules.
    let basics = || basics_from_a_jar(jdk).flag("-Xlog:disable");
    records_the_same_from_archive(basics, ["-XX:ArchiveClassesAtExit", "-XX:SharedArchiveFile", "-Xshare:on"]);
}

fn classes_from_an_aot_cache_are_recorded(jdk: &Jdk) {
    let basics = || basics_from_a_jar(jdk).flag("--add-modules=java.instrument");
    records_the_same_from_archive(basics, ["-XX:AOTCacheOutput", "-XX:AOTCache", "-XX:AOTMode=on"]);
}
