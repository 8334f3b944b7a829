//! Class loaders and modules, where a `.tree` file cannot say it.

use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, built};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(loaders_that_lock_do_not_deadlock),
        Scenario::core(a_named_module_is_recorded_and_gains_no_access).since(11),
        Scenario::of(a_runtime_image_of_two_modules_is_enough).since(11),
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
