use anyhow::{Result, bail};
use calltape_control::{Jvm, Target, attach};
use calltape_options::{OptionSpec, Start};

use super::report::{Detail, report};
use super::targets::ask_all;
use crate::installation::agent_jar;
use crate::launch::AgentOptions;
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// Load the agent into running JVMs
///
/// Classes that are loaded already are woven too, which can take some seconds. It records each request that a server
/// serves, or else the calls of --methods from their next one on. JDK 21 and later print a warning unless they were started with
/// -XX:+EnableDynamicAgentLoading.
#[derive(clap::Args)]
#[command(
    override_usage = "calltape attach <PID>... [--OPTION VALUE]...",
    after_help = "\
Examples:
  calltape attach 4711 --keep slow:500ms,status:5xx
  calltape attach 4711 --methods '**.OrderController.*' --file shop.tape
  calltape attach 4711 --methods '**.*Controller.*' --packages com.acme --keep slow:200ms,threw --disk=false
  calltape attach 4711 4712 --start api --max-size 50m"
)]
pub struct Attach {
    /// Process ids from `calltape ps`
    #[arg(required = true, value_name = "PID", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..))]
    pids: Vec<u32>,

    /// Print one JSON object for each JVM
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: AgentOptions,
}

impl Attach {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let options = self.options.checked()?;
        if options.off || !options.control {
            bail!("with --off or --control=false the agent could not be detached again");
        }
        let mut argument: Vec<_> = self.options.with_whole_paths()?.into_iter().map(setting).collect::<Result<_>>()?;
        // A service that is running should not pay for them unasked.
        if !argument.iter().any(|setting| setting.starts_with("record-lines=")) {
            argument.push("record-lines=none".to_owned());
        }
        let argument = argument.join(";");
        let jvms: Vec<_> = self.pids.iter().copied().map(Target::Pid).collect();
        let answers = ask_all(&jvms, |target| {
            let Target::Pid(pid) = *target else { unreachable!("only process ids are taken") };
            let jvm = Jvm::find(pid)?;
            let mut reply = attach(&jvm, &agent_jar()?, &argument)?;
            // The line that follows says where the tape is.
            reply.remarks.retain(|remark| !remark.starts_with("recording to "));
            if reply.status.methods.is_empty() && options.start != Start::Api && !options.tests {
                let what = if options.requests == Some(false) { "nothing is" } else { "requests alone are" };
                let way = format!("`calltape start {pid} --methods PATTERN` sets one");
                reply.remarks.push(format!("no start method is set, so {what} recorded; {way}"));
            }
            Ok(reply.into())
        });
        report(answers, Detail::OneLine, self.json, out)
    }
}

fn setting((spec, value): (&OptionSpec, String)) -> Result<String> {
    if value.contains(';') {
        bail!("a JVM cannot be given a --{} with `;` in it", spec.name);
    }
    Ok(format!("{}={value}", spec.name))
}
