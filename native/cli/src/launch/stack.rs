//! Gives threads the room that woven frames need.
//!
//! The launcher makes the main thread before the JVM has read any flag. Only an `-Xss` among the launcher's own
//! arguments sizes that one.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use super::jvm_flags::{self, LAUNCHER_OPTIONS, OVERRIDING_OPTIONS, TOOL_OPTIONS, Word};

const DEFAULT_BYTES: u64 = if cfg!(target_arch = "x86_64") { 1 << 20 } else { 2 << 20 };
/// HotSpot refuses more.
const MOST_BYTES: u64 = 1 << 30;

/// The launcher's options whose value is the next argument.
const TAKING_A_VALUE: [&str; 16] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--upgrade-module-path",
    "--add-modules",
    "--enable-native-access",
    "--limit-modules",
    "--add-exports",
    "--add-opens",
    "--add-reads",
    "--patch-module",
    "--describe-module",
    "-d",
    "--source",
];

/// Adds the arguments, with an `-Xss` after the last size among them.
pub fn pass_to_java(java: &mut Command, arguments: &[OsString], factor: u64) -> Result<()> {
    let mut sizes = Sizes::of_environment();
    let (mut place, mut last_file) = (0, None);
    for (index, argument) in arguments.iter().enumerate() {
        match sizes.read_argument(&argument.to_string_lossy()) {
            Some(Found::InFile(content, end)) if sizes.is_at_program => last_file = Some((index, content, end)),
            Some(_) => place = index + 1,
            None => {}
        }
        if sizes.is_at_program {
            break;
        }
    }
    let (flag, mut arguments) = (sizes.scaled_flag(factor), arguments.to_vec());
    match last_file {
        // What follows that file goes to the program.
        Some((index, mut content, end)) => {
            content.splice(end..end, format!("\n{flag}").into_bytes());
            arguments[index] =
                crate::platform::argument_file(&content).context("cannot copy the @ file to give it a larger -Xss")?;
        }
        None => arguments.insert(place, flag.clone().into()),
    }
    override_too(java.args(arguments), &flag);
    Ok(())
}

/// A size on a JVM's own command line wins over this one.
pub fn pass_to_descendants(command: &mut Command, factor: u64) {
    let flag = Sizes::of_environment().scaled_flag(factor);
    for variable in [TOOL_OPTIONS, LAUNCHER_OPTIONS] {
        jvm_flags::append(command, variable, &[flag.clone().into()]);
    }
    override_too(command, &flag);
}

/// For a JVM that somebody else starts with these flags. The size must come after them.
pub fn pass_to_fork(fork: &mut Command, flags: &[String], factor: u64) {
    let mut sizes = Sizes::of_environment();
    sizes.read_apart(flags.iter().map(String::as_str));
    let flag = sizes.scaled_flag(factor);
    override_too(fork.arg(&flag), &flag);
}

fn override_too(command: &mut Command, flag: &str) {
    if jvm_flags::words_of_variable(OVERRIDING_OPTIONS).iter().any(|word| size_in(&word.text).is_some()) {
        jvm_flags::append(command, OVERRIDING_OPTIONS, &[flag.into()]);
    }
}

/// The sizes that a JVM is given. Which of them counts depends on the thread and the JDK, so the largest is scaled.
#[derive(Default)]
struct Sizes {
    largest: u64,
    awaits_value: bool,
    /// The main class, jar or module has been named.
    is_at_program: bool,
}

enum Found {
    Alone,
    /// With the file's content, and where in it the last size ends.
    InFile(Vec<u8>, usize),
}

impl Sizes {
    fn of_environment() -> Self {
        let words = Vec::from_iter(jvm_flags::words_of_environment());
        let mut sizes = Sizes::default();
        sizes.read_apart(words.iter().map(|word| word.text.as_str()));
        sizes
    }

    /// None of these names the program.
    fn read_apart<'a>(&mut self, flags: impl Iterator<Item = &'a str>) {
        for flag in flags {
            let mut sizes = Sizes::default();
            sizes.read_argument(flag);
            self.largest = self.largest.max(sizes.largest);
        }
    }

    fn read_argument(&mut self, argument: &str) -> Option<Found> {
        let Some(path) = argument.strip_prefix('@') else {
            return self.read_word(argument).then_some(Found::Alone);
        };
        let Some(content) = jvm_flags::read(path) else {
            // It may name the program, and nothing must be put among that one's arguments.
            self.is_at_program = !std::mem::take(&mut self.awaits_value);
            return None;
        };
        let sizes = jvm_flags::words(&content, true).into_iter().filter(|word| self.read_word(&word.text));
        let end = sizes.map(|Word { end, .. }| end).max()?;
        Some(Found::InFile(content, end))
    }

    /// Returns whether it gives a size.
    fn read_word(&mut self, word: &str) -> bool {
        if self.is_at_program || std::mem::take(&mut self.awaits_value) {
            return false;
        }
        self.awaits_value = TAKING_A_VALUE.contains(&word);
        self.is_at_program = !word.starts_with('-') || word.starts_with("--module=");
        size_in(word).inspect(|&size| self.largest = self.largest.max(size)).is_some()
    }

    /// A size below the default stays only if it is not scaled.
    fn scaled_flag(&self, factor: u64) -> String {
        let largest = if self.largest == 0 || factor > 1 { self.largest.max(DEFAULT_BYTES) } else { self.largest };
        // JDK 8 takes more than the later ones.
        let bytes = largest.saturating_mul(factor).min(MOST_BYTES).max(largest);
        format!("-Xss{}k", bytes >> 10)
    }
}

fn size_in(flag: &str) -> Option<u64> {
    if let Some(path) = flag.strip_prefix(jvm_flags::OPTIONS_FILE) {
        let flags = jvm_flags::words(&jvm_flags::read(path)?, false);
        return flags.iter().filter_map(|flag| size_set_by(&flag.text)).max();
    }
    size_set_by(flag)
}

fn size_set_by(flag: &str) -> Option<u64> {
    let in_kilobytes = || number(flag.strip_prefix("-XX:ThreadStackSize=")?)?.checked_mul(1024);
    flag.strip_prefix("-Xss").map_or_else(in_kilobytes, number)
}

fn number(text: &str) -> Option<u64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let power = ["", "k", "m", "g"].iter().position(|unit| text[digits.len()..].eq_ignore_ascii_case(unit))?;
    digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}
