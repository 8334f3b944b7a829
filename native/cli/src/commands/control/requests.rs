//! The commands that send one request and print the state that follows.

use anyhow::Result;
use calltape_control::Request;
use calltape_options::{Matcher, Syntax, TABLE, count};

use super::report::Detail;
use super::targets::Targets;
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// Let recordings start in JVMs that have the agent
///
/// The limits replace those of an earlier start. A recording that has begun within them runs to its end.
#[derive(clap::Args)]
#[command(args = fixed_options(), after_help = "\
Examples:
  calltape start 4711 --methods '**.OrderService.place' --count 5
  calltape start 4711 4712 --delay 10m --duration 30s
  calltape start shop-1:7091 --token-file ~/.shop-token")]
pub struct Start {
    #[command(flatten)]
    targets: Targets,

    /// New start methods [default: those that the JVM has]
    #[arg(long, allow_hyphen_values = true, value_parser = methods)]
    methods: Vec<String>,

    /// Wait this long first, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    delay: Option<u64>,

    /// Stop after this long
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    duration: Option<u64>,

    /// Stop once this many recordings have started
    #[arg(long, value_name = "N", value_parser = |text: &str| count(text, 1..=u64::MAX))]
    count: Option<u64>,
}

/// The agent's other options, only so that the error can say where they belong.
fn fixed_options() -> impl Iterator<Item = clap::Arg> {
    let refuse =
        |_: &str| Err::<String, _>("it is fixed once the agent is loaded; detach, and give it to `calltape attach`");
    let fixed = TABLE.iter().filter(|spec| spec.name != "methods" && !spec.is_secret());
    fixed.map(move |spec| {
        let flag = clap::Arg::new(spec.name).long(spec.name).hide(true).value_parser(refuse);
        if spec.is_switch() { flag.num_args(0..=1).default_missing_value("true") } else { flag }
    })
}

fn methods(text: &str) -> Result<String, String> {
    let is_empty = Matcher::parse(text, Syntax::Methods)?.is_empty();
    if is_empty { Err("expected a pattern, such as **.OrderService.place".to_owned()) } else { Ok(text.to_owned()) }
}

fn milliseconds(text: &str) -> Result<u64, String> {
    calltape_options::duration(text).map(|time| time.as_nanos().div_ceil(1_000_000) as u64)
}

impl Start {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let methods = Some(self.methods.join(",")).filter(|methods| !methods.is_empty());
        let start =
            calltape_control::Start { methods, delay_ms: self.delay, duration_ms: self.duration, count: self.count };
        self.targets.send(&Request::Start(start), Detail::OneLine, out)
    }
}

/// Say what the agent in running JVMs is doing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape status 4711
  calltape status 4711 4712 --json")]
pub struct Status {
    #[command(flatten)]
    targets: Targets,
}

impl Status {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        self.targets.send(&Request::Status, Detail::Full, out)
    }
}

/// Stop recording in running JVMs
///
/// Calls that are open stay unfinished. The tape stays open, so `dump` and another `start` still work.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape stop 4711
  calltape stop 4711 --unweave")]
pub struct Stop {
    #[command(flatten)]
    targets: Targets,

    /// Also put the original code back until the next start
    #[arg(long)]
    unweave: bool,
}

impl Stop {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        self.targets.send(&Request::Stop { unweave: self.unweave }, Detail::OneLine, out)
    }
}

/// Close the tape of running JVMs, and put their original code back
///
/// A tape in memory is lost: dump it first. `attach` works again afterwards.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape detach 4711")]
pub struct Detach {
    #[command(flatten)]
    targets: Targets,
}

impl Detach {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        self.targets.send(&Request::Detach, Detail::OneLine, out)
    }
}
