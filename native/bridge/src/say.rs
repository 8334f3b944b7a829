//! What the user is told. Stdout is the application's alone.

use std::io::Write;
use std::path::PathBuf;

use parking_lot::Mutex;

/// While `calltape attach` waits, it shows what is appended to this file.
pub static ATTACH_REPORT: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Writes one line to stderr, in one piece.
pub fn say(line: &str) {
    say_with(line, None);
}

/// The same, with a line under it that no other thread's can come before.
pub fn say_with(line: &str, sequel: Option<&str>) {
    let lines = tell_attacher(line) + &sequel.map(|sequel| format!("{sequel}\n")).unwrap_or_default();
    let _ = std::io::stderr().write_all(lines.as_bytes());
}

/// Returns the line as it is printed.
pub fn tell_attacher(line: &str) -> String {
    let line: String = line.chars().map(|character| if character.is_control() { ' ' } else { character }).collect();
    let line = format!("calltape: {line}\n");
    if let Some(report) = &*ATTACH_REPORT.lock() {
        let _ = std::fs::File::options().append(true).open(report).and_then(|mut file| file.write_all(line.as_bytes()));
    }
    line
}
