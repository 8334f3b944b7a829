//! Loads the agent into a running JVM, through HotSpot's attach protocol.
//!
//! That protocol carries back only a number. So the agent's argument begins with [`REPORT_SETTING`] and the path of an
//! empty file, to which the agent appends each line that it says while it starts. It has started if it then answers on
//! the control channel.

use std::io::{self, Read};
use std::path::Path;

use crate::client::{LONG_PATIENCE, of_connection, send_locally};
use crate::jvm::explain;
use crate::{Error, Jvm, Reply, Request, hotspot};

pub const REPORT_SETTING: &str = "attach-report=";
const MAX_REPORT_BYTES: u64 = 1 << 16;

/// `options` is the agent's argument, as for `-javaagent`. What the agent said comes back as remarks.
pub fn attach(jvm: &Jvm, agent_jar: &Path, options: &str) -> Result<Reply, Error> {
    match send_locally(jvm.pid, &Request::Status, &mut io::sink()) {
        Ok(_) => return Err(Error::AlreadyAttached),
        Err(Error::NoAgent) => {}
        Err(error) => return Err(error),
    }
    let jar = agent_jar.to_str().filter(|jar| !jar.contains('='));
    let jar = jar.ok_or_else(|| Error::Refused(format!("a JVM cannot load an agent from {}", agent_jar.display())))?;
    if !jvm.process.path_to(agent_jar).exists() {
        return Err(Error::Refused(format!(
            "the JVM cannot see {jar}; copy Calltape into its container, and attach there"
        )));
    }
    let (report, report_path) = jvm.process.new_report()?;
    let command = hotspot::load_command(jar, &format!("{REPORT_SETTING}{};{options}", report_path.display()))?;

    let (mut stream, mut answer) = (jvm.process.ask_hotspot(&command, jvm.allows_attach)?, Vec::new());
    let mut exchange = || {
        stream.set_patience(LONG_PATIENCE)?;
        (&mut stream).take(MAX_REPORT_BYTES).read_to_end(&mut answer)
    };
    exchange().map_err(|error| explain(&jvm.process, of_connection(error, LONG_PATIENCE)))?;
    let loaded = hotspot::judge_load(&String::from_utf8_lossy(&answer)).map_err(|error| explain(&jvm.process, error));

    let mut said = Vec::new();
    report.as_file().take(MAX_REPORT_BYTES).read_to_end(&mut said).map_err(Error::cannot("read the agent's report"))?;
    let said = String::from_utf8_lossy(&said);
    let said: Vec<_> = said.lines().map(|line| line.trim_start_matches("calltape: ").to_owned()).collect();
    match loaded.and_then(|()| send_locally(jvm.pid, &Request::Status, &mut io::sink())) {
        Ok(reply) => Ok(Reply { remarks: said, ..reply }),
        Err(Error::NoAgent | Error::Refused(_)) if !said.is_empty() => Err(Error::Refused(said.join("; "))),
        Err(Error::NoAgent) => Err(Error::Refused(format!(
            "the agent did not start; the JVM's stderr may say why. A security manager's policy needs \
             `grant codeBase \"file:{jar}\" {{ permission java.security.AllPermission; }};`"
        ))),
        Err(Error::NoProcess) => Err(Error::Died),
        Err(error) => Err(error),
    }
}
