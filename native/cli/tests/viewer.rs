//! What `calltape view` says before it serves anything. The tests of the page and its server are in `viewer/tests`.

use std::process::Command;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../format/tests/fixtures");

#[track_caller]
fn assert_refused(words: &str, reason: &str) {
    let output = Command::new(env!("CARGO_BIN_EXE_calltape")).args(words.split(' ')).current_dir(FIXTURES).output();
    let (output, expected) = (output.unwrap(), format!("calltape: {reason}\n"));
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
fn a_command_without_the_page_says_how_to_get_it() {
    if option_env!("CALLTAPE_PAGE").is_none() {
        let reason = "this calltape was built without the viewer's page; build it with ./dev build";
        assert_refused("view version-1.tape", reason);
        assert_refused("export version-1.tape --format html", reason);
    } else {
        eprintln!("not checked: this build has the page");
    }
}
