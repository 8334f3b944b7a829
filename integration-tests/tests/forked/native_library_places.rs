//! Where native code is unpacked, and which copies of it are trusted.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use calltape_integration_tests::{Jdk, Program, Scenario, agent_jar, assert_like, built, project};

use super::with_cache_in;

const NOBODY: u32 = 65534;
const KEPT: &str = "cache/calltape/native";

pub fn scenarios() -> Vec<Scenario> {
    let is_root = fs::metadata("/proc/self").is_ok_and(|own| own.uid() == 0);
    vec![
        Scenario::core(a_damaged_library_of_the_right_length_is_not_loaded),
        Scenario::core(a_library_that_others_can_write_to_is_not_loaded),
        Scenario::of(another_users_library_is_not_loaded).unless(!is_root, "only root can give a file away"),
        Scenario::of(unused_libraries_and_partial_files_are_removed),
        Scenario::core(home_is_the_variable_or_else_the_property_or_else_none),
        Scenario::core(with_noexec_tmp_and_no_cache_the_lone_jar_finds_a_place).mounting(),
        Scenario::of(unusable_directories_are_named).mounting(),
        Scenario::of(the_java_library_runs_the_distributions_command).since(11),
        Scenario::of(with_noexec_tmp_the_lone_java_library_finds_a_place).since(11).mounting(),
    ]
}

fn lone_jar(jdk: &Jdk) -> Program {
    let program = Program::of(jdk, "startup.MappedLibrary").agent("agent.jar");
    fs::copy(agent_jar(), program.path("agent.jar")).unwrap();
    with_cache_in(program, "cache")
}

/// Nothing in the environment names a further place.
fn homeless(program: Program) -> Program {
    let variables = ["HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"];
    variables.into_iter().fold(program, |program, name| program.env(name, "")).flag("-Duser.home=?")
}

#[track_caller]
fn loaded_by(program: &Program) -> PathBuf {
    let recorded = program.record_alone();
    let library = recorded.process.text();
    assert_eq!((recorded.tape.path.exists(), recorded.process.stderr.contains("nothing is")), (true, false));
    assert_eq!(recorded.tape.counts().0, 1);
    library.into()
}

fn original() -> PathBuf {
    fs::read_dir(built("install/calltape/lib/native")).unwrap().next().unwrap().unwrap().path()
}

fn plant(directory: &Path, change: impl Fn(&mut [u8])) -> PathBuf {
    let (copy, mut bytes) = (directory.join(original().file_name().unwrap()), fs::read(original()).unwrap());
    change(&mut bytes);
    DirBuilder::new().recursive(true).mode(0o700).create(directory).unwrap();
    fs::write(&copy, bytes).unwrap();
    set_mode(&copy, 0o600);
    copy
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn names_in(directory: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(directory).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn a_damaged_library_of_the_right_length_is_not_loaded(jdk: &Jdk) {
    let program = lone_jar(jdk);
    // The loader never reads the last byte, so these copies would load.
    let damage = |bytes: &mut [u8]| *bytes.last_mut().unwrap() ^= 1;
    let [_, cached] = ["native", KEPT].map(|directory| plant(&program.path(directory), damage));
    assert_eq!(loaded_by(&program), cached);
    assert!(fs::read(cached).unwrap() == fs::read(original()).unwrap());

    let beside = plant(&program.path("native"), |_| {});
    set_mode(&program.path("native"), 0o777);
    assert_eq!(loaded_by(&program), beside, "it is trusted as the jar is");
}

fn a_library_that_others_can_write_to_is_not_loaded(jdk: &Jdk) {
    let program = lone_jar(jdk);
    let cached = plant(&program.path(KEPT), |_| {});
    for (directory, mode) in [(KEPT, 0o1777), (KEPT, 0o770), ("cache", 0o777)] {
        set_mode(&program.path(directory), mode);
        assert!(!loaded_by(&program).starts_with(program.path("cache")), "{directory} is {mode:o}");
        set_mode(&program.path(directory), 0o700);
    }
    set_mode(&cached, 0o666);
    assert_eq!(loaded_by(&program), cached);
    assert_eq!(cached.metadata().unwrap().mode() & 0o022, 0, "it is a new file");

    let chosen = plant(&program.path("chosen"), |_| {});
    set_mode(&program.path("chosen"), 0o1777);
    let program = program.option("native-dir=chosen");
    let loaded = loaded_by(&program);
    assert!(loaded != chosen && loaded.starts_with(program.path("chosen")), "{loaded:?}");
}

fn another_users_library_is_not_loaded(jdk: &Jdk) {
    let program = lone_jar(jdk);
    let cached = plant(&program.path(KEPT), |_| {});
    chown(&cached, Some(NOBODY), None).unwrap();
    assert_eq!((loaded_by(&program), cached.metadata().unwrap().uid()), (cached, 0));
    chown(program.path("cache/calltape"), Some(NOBODY), None).unwrap();
    assert!(!loaded_by(&program).starts_with(program.path("cache")));
}

fn unused_libraries_and_partial_files_are_removed(jdk: &Jdk) {
    let program = lone_jar(jdk);
    let own = plant(&program.path(KEPT), |_| {});
    let own_name = own.file_name().unwrap().to_str().unwrap();
    let yesterday = SystemTime::now() - Duration::from_secs(24 * 3600);
    for name in [own_name, "libcalltape-0000000000000000.so", "unpacking-4711", "notes.txt"] {
        File::options()
            .append(true)
            .create(true)
            .open(own.with_file_name(name))
            .unwrap()
            .set_modified(yesterday)
            .unwrap();
    }
    let mut kept = ["libcalltape-1111111111111111.so", "unpacking-4712", "notes.txt", own_name];
    kept[..2].iter().for_each(|starting| fs::write(own.with_file_name(starting), "").unwrap());

    assert_eq!(loaded_by(&program), own);
    kept.sort();
    assert_eq!(names_in(&program.path(KEPT)), kept);
    assert!(own.metadata().unwrap().modified().unwrap() > yesterday, "other builds must see that it is in use");
}

fn home_is_the_variable_or_else_the_property_or_else_none(jdk: &Jdk) {
    let program = homeless(lone_jar(jdk)).env("HOME", "relative");
    loaded_by(&program);
    assert_eq!(names_in(&program.path("")), ["agent.jar", "run.tape"]);
    let program = program.option("native-dir=~/lib");
    assert_like(&program.record().process.complaints().concat(), "native-dir=~/lib needs a home directory; *");
    assert_eq!(names_in(&program.path("")), ["agent.jar", "run.tape"]);

    let [property, variable] = ["property", "variable"].map(|name| program.path(name).display().to_string());
    let program = program.flag(&format!("-Duser.home={property}"));
    assert!(loaded_by(&program).starts_with(program.path("property/lib")));
    let program = program.env("HOME", &variable);
    assert!(loaded_by(&program).starts_with(program.path("variable/lib")));
    let program = program.option("native-dir=");
    assert!(loaded_by(&program).starts_with(program.path("variable/.cache/calltape/native")));
    assert!(program.path("variable/.cache/calltape/woven").is_dir());
}

const ALL_TMP: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "."];

fn with_noexec_tmp_and_no_cache_the_lone_jar_finds_a_place(jdk: &Jdk) {
    let program = homeless(lone_jar(jdk)).with_mount("noexec").flag("-Djava.io.tmpdir=mount");
    assert!(!loaded_by(&program).starts_with(program.path("mount")));

    // As in a container whose one volume is for the tape.
    let program = homeless(lone_jar(jdk)).with_mount("exec").with_noexec(&ALL_TMP).option("file=mount/run.tape");
    assert!(loaded_by(&program).starts_with(program.path("mount")));
    assert_eq!(names_in(&program.path("")), ["agent.jar", "mount", "run.tape"]);
}

fn unusable_directories_are_named(jdk: &Jdk) {
    let program = homeless(lone_jar(jdk)).with_mount("exec").with_noexec(&ALL_TMP);
    assert_like(
        &program.record().process.complaints().join("\n"),
        "cannot load the native library from /tmp, /var/tmp, /dev/shm, * (*); set calltape.native-dir *",
    );
    loaded_by(&program.option("native-dir=mount"));
}

/// It counts the fixture's calls, with a copy of the library at `jar`.
fn counting(jdk: &Jdk, jar: &str) -> Program {
    let paths =
        ["integration-tests/programs/src/library/CountsCalls.java", "native/format/tests/fixtures/version-1.tape"];
    let [source, tape] = paths.map(|path| project(path).display().to_string());
    let program = Program::launched_by(jdk, &["-cp", jar, &source, &tape]);
    fs::create_dir_all(program.path(jar).parent().unwrap()).unwrap();
    fs::copy(built("install/calltape/lib/calltape-api.jar"), program.path(jar)).unwrap();
    program
}

fn the_java_library_runs_the_distributions_command(jdk: &Jdk) {
    for jar in ["lib/calltape-api.jar", "repo/dev/calltape/calltape-api/1.0/calltape-api-1.0.jar"] {
        let program = counting(jdk, jar);
        fs::create_dir(program.path("bin")).unwrap();
        let script = format!("#!/bin/sh\ntouch ran\nexec '{}' \"$@\"\n", built("install/calltape/bin/calltape"));
        fs::write(program.path("bin/calltape"), script).unwrap();
        set_mode(&program.path("bin/calltape"), 0o755);
        assert_eq!((program.run_plain().text(), program.path("ran").exists()), ("11".to_owned(), true), "{jar}");
    }
}

fn with_noexec_tmp_the_lone_java_library_finds_a_place(jdk: &Jdk) {
    let program = homeless(counting(jdk, "api.jar")).with_mount("exec").with_noexec(&ALL_TMP);
    let refusal = program.run_plain().stderr;
    assert!(refusal.contains("cannot be unpacked and run in any of [/tmp, /var/tmp, /dev/shm"), "{refusal}");
    let home = program.path("mount").display().to_string();
    let program = program.env("HOME", &home);
    assert_eq!(program.run_plain().text(), "11");
    assert_eq!(names_in(&program.path("")), ["api.jar", "mount"]);
}
