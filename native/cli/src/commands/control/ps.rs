use anyhow::Result;
use calltape_control::{Jvm, jvms};
use serde_json::json;

use crate::terminal::Finish;
use crate::terminal::output::{Output, PLAIN};

/// List your running JVMs
///
/// It shows each one's main class or jar, but not its arguments, and disturbs none of them.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape ps
  calltape ps shop --json")]
pub struct Ps {
    /// Only JVMs whose main class or jar has this in its name, whatever the case
    name: Option<String>,

    /// Print one JSON object for each JVM
    #[arg(long)]
    json: bool,
}

impl Ps {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let name = self.name.as_deref().unwrap_or_default();
        let mut jvms = jvms()?;
        jvms.retain(|jvm| jvm.launched.to_lowercase().contains(&name.to_lowercase()));
        if jvms.is_empty() {
            let which = self.name.map(|name| format!(" with {name} in its name")).unwrap_or_default();
            return Ok(Finish::NothingFound(format!("this user runs no JVM{which}")));
        }
        if !self.json {
            out.hint(format_args!("{:>8}  {:<10}  {:<13}  MAIN", "PID", "JAVA", "AGENT"))?;
        }
        for Jvm { pid, launched, java_version, has_agent, allows_attach, .. } in jvms {
            if self.json {
                out.json(&json!({
                    "pid": pid, "main": launched, "java_version": java_version,
                    "has_agent": has_agent, "allows_attach": allows_attach,
                }))?;
                continue;
            }
            let agent = match (has_agent, allows_attach) {
                (true, _) => "loaded",
                (false, true) => "none",
                (false, false) => "cannot attach",
            };
            out.row("", PLAIN, format_args!("{pid:>8}  {java_version:<10}  {agent:<13}  {launched}"))?;
        }
        Ok(Finish::Done)
    }
}
