//! The command as people and scripts see it, on tapes that need no JVM.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use calltape_format::definition::Method;
use calltape_format::event::Code;
use calltape_format::testing::TapeBuilder;
use calltape_format::value::Value;
use calltape_format::{FORMAT_VERSION, TapeHeader};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../format/tests/fixtures");

fn calltape(directory: impl AsRef<Path>, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calltape"));
    command.args(words.split(' ')).current_dir(directory).env("TZ", "UTC").env_remove("CLICOLOR_FORCE");
    command
}

/// Exit status, stdout and stderr.
fn run(directory: impl AsRef<Path>, words: &str) -> (i32, String, String) {
    let output = calltape(directory, words).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn directory_with(name: &str, bytes: &[u8]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join(name), bytes).unwrap();
    directory
}

/// A root with this many callees, all of which take `text`.
fn tape_of(callees: usize, text: &str) -> Vec<u8> {
    let mut builder = TapeBuilder::default();
    builder.define(Method {
        id: 1,
        class: text.to_owned(),
        name: text.to_owned(),
        is_static: true,
        ..Method::default()
    });
    builder.event(1, Code::ENTER, 1, 0, &[]);
    for _ in 0..callees {
        builder.event(1, Code::ENTER, 1, 0, &[Value::Text(text.into())]).event(1, Code::RETURN, 0, 0, &[]);
    }
    builder.event(1, Code::RETURN, 0, 0, &[]).close()
}

/// Beside each `NAME.tape`, `NAME.txt` has commands, each after a `$`, and what they print. `CALLTAPE_BLESS=1`
/// rewrites that, but JSON may only ever gain fields.
#[test]
fn the_tape_of_every_format_version_reads_as_it_did() {
    for version in 1..=FORMAT_VERSION {
        let transcript = Path::new(FIXTURES).join(format!("version-{version}.txt"));
        let expected = fs::read_to_string(&transcript).unwrap();
        let commands = expected.lines().filter_map(|line| line.strip_prefix("$ calltape "));
        let found: String = commands.map(|words| format!("$ calltape {words}\n{}\n", run(FIXTURES, words).1)).collect();
        if std::env::var_os("CALLTAPE_BLESS").is_some() {
            fs::write(&transcript, found).unwrap();
        } else {
            assert!(found == expected, "{}", similar::TextDiff::from_lines(&expected, &found).unified_diff());
        }
    }
}

#[test]
fn what_is_no_tape_gets_a_clear_error_and_status_2() {
    let newer = TapeHeader { version: 99, tape_id: 1 }.to_bytes();
    for (bytes, reason) in
        [(&b""[..], "it is empty"), (b"hello", "it is not a tape"), (&newer, "it has format version 99")]
    {
        let directory = directory_with("a.tape", bytes);
        for words in ["info a.tape", "list a.tape", "tree a.tape --json", "show a.tape 1.1", "recover a.tape"] {
            let (status, stdout, stderr) = run(&directory, words);
            assert!(status == 2 && stdout.is_empty(), "{words}");
            assert!(stderr.starts_with(&format!("calltape: cannot read a.tape: {reason}")), "{stderr}");
        }
        assert_eq!(fs::read(directory.path().join("a.tape")).unwrap(), bytes);
    }
    assert_eq!(run(FIXTURES, "info none.tape").2, "calltape: cannot read none.tape: there is no such file\n");
}

#[test]
fn finding_nothing_is_status_1_and_a_bad_id_status_2() {
    let directory = directory_with("a.tape", &tape_of(1, "a"));
    assert_eq!(
        run(&directory, "show a.tape 1.9"),
        (1, String::new(), "calltape: there is no call 1.9; recording 1 has 2 calls\n".into())
    );
    assert_eq!(run(&directory, "tree a.tape --call 7").0, 1);
    assert_eq!(run(&directory, "show a.tape 1.0").0, 2);
}

#[test]
fn the_first_screen_is_bounded_and_says_how_to_see_more() {
    let directory = directory_with("a.tape", &tape_of(5000, "a"));
    let (_, stdout, _) = run(&directory, "tree a.tape");
    assert!(stdout.lines().count() < 90, "{stdout}");
    let more = format!("(+4,{} more)", 1000 - stdout.matches("a.a(\"a\")").count());
    assert!(stdout.contains(&more) && stdout.contains("calltape tree a.tape --call ID"), "{stdout}");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let directory = directory_with("a.tape", &tape_of(50_000, "a"));
    let mut child =
        calltape(&directory, "tree a.tape --all").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn nothing_that_was_recorded_can_steer_a_terminal() {
    let directory = directory_with("a.tape", &tape_of(1, "\x1b[2J\u{9b}\u{202e}\r\0"));
    for words in ["list a.tape", "tree a.tape", "tree a.tape --json", "show a.tape 1.2", "show a.tape 1.2 --json"] {
        let (_, stdout, _) = run(&directory, words);
        assert!(stdout.contains("u001b[2J"), "{words}: {stdout}");
        assert!(!stdout.contains(|it: char| it.is_control() && it != '\n' || it == '\u{202e}'), "{words}: {stdout:?}");
    }
}

#[test]
fn a_damaged_tape_is_copied_and_never_replaced() {
    let mut bytes = tape_of(1, "a");
    bytes[TapeHeader::LENGTH] ^= 1;
    let directory = directory_with("a.tape", &bytes);
    assert!(run(&directory, "tree a.tape").2.contains("are damaged"));
    assert_eq!(run(&directory, "recover a.tape").0, 2);
    assert_eq!(
        run(&directory, "recover a.tape --out b.tape").1,
        "b.tape has 1 recording with 2 calls, and needs no other file.\n"
    );
    assert_eq!(run(&directory, "recover a.tape --out b.tape").0, 2);
    assert_eq!(fs::read(directory.path().join("a.tape")).unwrap(), bytes);
}

#[test]
fn every_subcommand_has_examples() {
    let help = run(FIXTURES, "--help").1;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"tree"));
    for name in names.into_iter().filter(|name| *name != "help") {
        assert!(
            run(FIXTURES, &format!("{name} --help")).1.contains(&format!("Examples:\n  calltape {name}")),
            "{name}"
        );
    }
}

#[test]
fn run_refuses_a_bad_option_before_anything_runs() {
    let (status, _, stderr) = run(FIXTURES, "run --max-file-size huge -- java");
    assert!(status == 2 && stderr.contains("expected a size"), "{stderr}");
    assert!(run(FIXTURES, "run --method A.b -- java").2.contains("--methods"));
}
