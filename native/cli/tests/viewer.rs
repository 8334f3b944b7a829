//! What `calltape view` says before it serves anything. The tests of the page and its server are in `viewer/tests`.

use std::process::{Command, Output};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../format/tests/fixtures");

fn run(words: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_calltape")).args(words.split(' ')).current_dir(FIXTURES).output().unwrap()
}

#[track_caller]
fn assert_refused(words: &str, reason: &str) {
    let (output, expected) = (run(words), format!("calltape: {reason}\n"));
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{stderr}");
    assert!(stderr.contains(&expected), "{stderr}");
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_refused("view version-1.tape gone.tape", "cannot read gone.tape: there is no such file");
    assert_refused("view version-1.txt", "cannot read version-1.txt: it is not a tape");
    assert_refused("view version-1.tape --source gone", "cannot read gone: there is no such file");
    assert_refused("view version-1.tape --classpath gone/*", "cannot read gone/*: there is no such file");
}

#[test]
fn the_command_has_the_page_only_if_it_was_built_with_it() {
    let export = "export version-1.tape --format html";
    match option_env!("CALLTAPE_PAGE") {
        Some(_) => assert!(run(export).stdout.starts_with(b"<!doctype html>")),
        None => {
            let reason = "this calltape was built without the viewer's page; build it with ./dev build";
            assert_refused(export, reason);
            assert_refused("view version-1.tape", reason);
        }
    }
}
