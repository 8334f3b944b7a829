//! The agent's jar on its own: it has to unpack its library. And the cache of woven classes.

#[path = "native_library_places.rs"]
mod places;
#[path = "native_library_security_manager.rs"]
mod security_manager;

use std::fs;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, agent_jar, assert_like, built, snapshot};

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(without_a_home_it_unpacks_to_tmp_and_leaves_nothing).mounting(),
        Scenario::of(sixteen_jvms_share_an_empty_cache),
        Scenario::of(a_warm_cache_needs_no_weaver_and_a_damaged_one_is_rewoven),
        Scenario::of(an_unwritable_cache_only_costs_time).mounting(),
        Scenario::of(a_platform_without_a_library_is_named),
        Scenario::of(the_library_exports_and_needs_little)
            .unless(std::env::var_os("CALLTAPE_SYSROOT").is_none(), "./dev found no old glibc to link against"),
    ];
    own.into_iter().chain(places::scenarios()).chain(security_manager::scenarios()).collect()
}

fn with_lone_jar(jdk: &Jdk) -> Program {
    let program = Program::launched_by(jdk, &["-jar", &built("programs/jars/basics.jar")]);
    fs::copy(agent_jar(), program.path("agent.jar")).unwrap();
    program.agent("agent.jar")
}

fn with_cache_in(program: Program, directory: &str) -> Program {
    let cache = program.path(directory).display().to_string();
    program.env("XDG_CACHE_HOME", &cache)
}

fn without_a_home_it_unpacks_to_tmp_and_leaves_nothing(jdk: &Jdk) {
    let program = with_cache_in(with_lone_jar(jdk), "mount").with_mount("ro").flag("-Djava.io.tmpdir=tmp");
    fs::create_dir(program.path("tmp")).unwrap();
    assert_eq!(program.record().clean().counts().0, 1);
    assert_eq!(fs::read_dir(program.path("tmp")).unwrap().count(), 0);
}

fn sixteen_jvms_share_an_empty_cache(jdk: &Jdk) {
    let program = with_cache_in(with_lone_jar(jdk), "cache").option("file=%p.tape").flag("-XX:TieredStopAtLevel=1");
    let expected = with_lone_jar(jdk).record_alone().clean().counts();
    for finished in [(); 16].map(|()| program.start()).map(|process| process.finish()) {
        assert_like(&finished.stderr, "calltape: recording to *\n");
        assert_eq!(program.tape(finished.stderr.trim().rsplit('/').next().unwrap()).counts(), expected);
    }
    assert_eq!(fs::read_dir(program.path("cache/calltape/native")).unwrap().count(), 1);
}

fn a_warm_cache_needs_no_weaver_and_a_damaged_one_is_rewoven(jdk: &Jdk) {
    let program = Program::of(jdk, "calls.Basics").option("cache=cache").flag("-verbose:class");
    let record = || {
        let recorded = program.record_alone();
        (recorded.process.text().contains("dev.calltape.weaver."), snapshot::describe(&recorded))
    };
    let (wove, tree) = record();
    assert!(wove);
    assert_eq!(record(), (false, tree.clone()));
    for shard in fs::read_dir(program.path("cache/woven")).unwrap() {
        for entry in fs::read_dir(shard.unwrap().path()).unwrap() {
            fs::File::options().write(true).open(entry.unwrap().path()).unwrap().set_len(100).unwrap();
        }
    }
    assert_eq!(record(), (true, tree));
}

fn an_unwritable_cache_only_costs_time(jdk: &Jdk) {
    let program = Program::of(jdk, "calls.Basics").with_mount("ro").option("cache=mount");
    assert_eq!(program.record().clean().counts().0, 1);
}

fn a_platform_without_a_library_is_named(jdk: &Jdk) {
    let recorded = Program::of(jdk, "calls.Basics").flag("-Dos.arch=z80").record();
    let line = "this build has no native library for linux-z80; nothing is recorded, the application continues";
    assert_eq!(recorded.process.complaints(), [line]);
}

/// `docs/troubleshooting.md` states the oldest glibc that a build runs on.
fn the_library_exports_and_needs_little(_: &Jdk) {
    let library = fs::read_dir(built("install/calltape/lib/native")).unwrap().next().unwrap().unwrap().path();
    let report = Finished::of(Command::new("readelf").args(["--wide", "--dynamic", "--dyn-syms"]).arg(library)).text();
    let last_words = |wanted: &dyn Fn(&str) -> bool| -> Vec<&str> {
        report.lines().filter(|line| wanted(line)).filter_map(|line| line.split_whitespace().last()).collect()
    };
    assert_eq!(last_words(&|line| line.contains(" GLOBAL ") && !line.contains(" UND ")), ["JNI_OnLoad"]);
    for needed in last_words(&|line| line.contains("(NEEDED)")) {
        let known = ["[libc.", "[libm.", "[libgcc_s.", "[libpthread.", "[libdl.", "[librt.", "[ld-linux"];
        assert!(known.iter().any(|name| needed.starts_with(name)), "{needed}");
    }
    let required =
        report.lines().filter(|line| line.contains(" GLOBAL ")).filter_map(|line| line.split_once("@GLIBC_2."));
    let newest = required.map(|(_, rest)| rest.split(['.', ' ']).next().unwrap().parse::<u32>().unwrap()).max();
    assert!(newest <= Some(17), "it needs glibc 2.{newest:?}");
}
