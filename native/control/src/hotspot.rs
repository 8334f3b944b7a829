//! What HotSpot says and expects: its attach commands, its performance counters and its command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::Error;

/// The JVM drops a connection whose argument is longer.
const MAX_ARGUMENT_BYTES: usize = 1023;
const START_PATIENCE: Duration = Duration::from_secs(3);
pub(crate) const LISTENER_PATIENCE: Duration = Duration::from_secs(15);
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What a look at a JVM's process has found.
#[derive(Default)]
pub(crate) struct Sighting {
    /// Its `hsperfdata` file, or nothing. The rest is for a JVM that keeps none.
    pub counters: Vec<u8>,
    /// Those of the `java` launcher.
    pub arguments: Vec<String>,
    /// Its `libjvm.so`, or the like.
    pub library: Option<PathBuf>,
    pub is_attach_disabled: bool,
}

/// An operation's name and its three arguments, as version 1 of the protocol has them. Every JDK speaks that.
pub(crate) fn load_command(jar: &str, options: &str) -> Result<[String; 4], Error> {
    let argument = format!("{jar}={options}");
    if let Some(excess @ 1..) = argument.len().checked_sub(MAX_ARGUMENT_BYTES) {
        return Err(Error::Refused(format!(
            "the options are {excess} bytes longer than a JVM takes; attach without --methods, and give those to `calltape start`"
        )));
    }
    Ok(["load", "instrument", "false", &argument].map(String::from))
}

/// The first line is the operation's status. The next is the `instrument` library's: a number in JDK 8, `return code: N`
/// later, or words if the library did not load.
pub(crate) fn judge_load(answer: &str) -> Result<(), Error> {
    let (status, rest) = answer.split_once('\n').ok_or(Error::Disconnected)?;
    let reason = match (status, rest.trim().trim_start_matches("return code: ")) {
        ("0", "0") => return Ok(()),
        (_, words) if words.contains("EnableDynamicAgentLoading") => return Err(Error::AgentsDisabled),
        ("0", "100") => "it cannot read the jar",
        ("0", "101") => "its system class loader takes no further jars",
        ("0", "102") => "the agent's class did not start; the JVM's stderr says why",
        ("0", "-4") => "it is out of memory",
        (_, "") => "it may lack the module java.instrument",
        (_, words) => words,
    };
    Err(Error::Refused(format!("the JVM could not load the agent: {}", reason.replace('\n', " "))))
}

/// A text among the counters in the JVM's `hsperfdata` file.
pub(crate) fn counter_text(counters: &[u8], name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(until_nul(counter(counters, name)?)).into_owned())
}

/// It listens before its module system is up, and loading an agent then fails. A debugger or another agent may hold up
/// the start's last step for good, but by then the JVM can answer.
pub(crate) fn await_end_of_start(counters: impl Fn() -> Vec<u8>) {
    let deadline = Instant::now() + START_PATIENCE;
    while is_starting(&counters()) && Instant::now() < deadline {
        std::thread::sleep(POLL_INTERVAL);
    }
}

pub(crate) fn is_starting(counters: &[u8]) -> bool {
    counter(counters, "sun.rt.createVmEndTime").is_some_and(|time| time.starts_with(&[0; 8]))
}

fn counter<'a>(counters: &'a [u8], name: &str) -> Option<&'a [u8]> {
    const FIRST_ENTRY_AT: usize = 24;
    const NAME_AT: usize = 4;
    const DATA_AT: usize = 16;
    let number = |bytes: &[u8], at: usize| Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let mut rest = counters.get(number(counters, FIRST_ENTRY_AT)?..)?;
    loop {
        let entry = rest.split_off(..number(rest, 0).filter(|length| *length > 0)?)?;
        if until_nul(entry.get(number(entry, NAME_AT)?..)?) == name.as_bytes() {
            return entry.get(number(entry, DATA_AT)?..);
        }
    }
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}

/// From the `release` file of the JDK that has this library.
pub(crate) fn version_beside(library: &Path) -> Option<String> {
    let text = library.ancestors().find_map(|home| fs::read_to_string(home.join("release")).ok())?;
    text.lines().find_map(|line| Some(line.strip_prefix("JAVA_VERSION=")?.trim_matches('"').to_owned()))
}

/// The class, jar or module that the `java` launcher was given. Its arguments may hold secrets, and are left out.
pub(crate) fn launched<'a>(mut arguments: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const WITH_VALUE: &str = "-cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules \
        --limit-modules --add-reads --add-exports --add-opens --patch-module --enable-native-access --source";
    loop {
        match arguments.next()? {
            flag if WITH_VALUE.split_whitespace().any(|it| it == flag) => _ = arguments.next(),
            flag if flag.starts_with("--module=") => return flag.strip_prefix("--module="),
            // Whatever follows may be an argument of a class that the file names.
            file if file.starts_with('@') => return None,
            flag if flag.starts_with('-') => {}
            launched => return Some(launched),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_jdks_answer_to_load_is_understood() {
        assert!(judge_load("0\n0\n").is_ok() && judge_load("0\nreturn code: 0\n").is_ok());
        assert!(matches!(judge_load(""), Err(Error::Disconnected)));
        let disabled =
            "-1\nDynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.";
        assert!(matches!(judge_load(disabled), Err(Error::AgentsDisabled)));
        assert!(judge_load("0\nreturn code: 100\n").unwrap_err().to_string().ends_with("it cannot read the jar"));
        assert!(judge_load("0\ninstrument was not loaded.\n").unwrap_err().to_string().ends_with("was not loaded."));
    }

    #[test]
    fn what_was_launched_is_found_among_the_flags() {
        for (line, expected) in [
            ("-Xmx1g -cp lib a.Main --password x", Some("a.Main")),
            ("--add-opens java.base/java.lang=ALL-UNNAMED -jar app.jar secret", Some("app.jar")),
            ("-p mods -m shop/a.Main", Some("shop/a.Main")),
            ("@flags secret", None),
        ] {
            assert_eq!(launched(line.split(' ')), expected);
        }
    }
}
