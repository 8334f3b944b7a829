use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use calltape_control::{Error, Request, Target, send, write_whole};

use super::report::{Answer, Detail, report};
use super::targets::{Channel, ask_all};
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// Copy what running JVMs have recorded to ordinary tapes
///
/// Recording goes on. The file is written here, not by the JVM; it is readable only by you, and never replaces another.
#[derive(clap::Args)]
#[command(
    override_usage = "calltape dump [OPTIONS] <JVM>... <FILE>",
    after_help = "\
In FILE, %p is the JVM's process id or address and %t the time. In a directory each dump takes a fresh name.

Examples:
  calltape dump 4711 slow.tape
  calltape dump 4711 4712 'shop-%p.tape'
  calltape dump shop-1:7091 shop-2:7091 dumps/ --token-file ~/.shop-token"
)]
pub struct Dump {
    /// Process ids or HOST:PORT addresses, and then the file
    #[arg(required = true, value_name = "JVM")]
    arguments: Vec<String>,

    #[command(flatten)]
    channel: Channel,
}

impl Dump {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let parse = |list: &str| list.split(',').map(str::parse).collect::<Result<Vec<Target>, _>>();
        let (file, jvms) = match self.arguments.split_last() {
            Some((file, jvms @ [_, ..])) if parse(file).is_err() => (file, jvms.join(",")),
            _ => bail!("name the JVMs and then the file, as in `calltape dump 4711 run.tape`"),
        };
        let jvms = parse(&jvms).map_err(|expected| anyhow!("{jvms}: {expected}"))?;
        let is_directory = Path::new(file).is_dir() || file.ends_with(std::path::is_separator);
        let pattern = if is_directory { Path::new(file).join("calltape-%t-%p.tape") } else { file.into() };
        let pattern = pattern.to_string_lossy();
        if jvms.iter().any(|jvm| *jvm != jvms[0]) && !pattern.contains("%p") {
            bail!("several JVMs need a file each; put %p in {file}, or name a directory");
        }
        let (token, time) = (self.channel.token(&jvms)?, jiff::Zoned::now().strftime("%Y%m%d-%H%M%S").to_string());
        let answers = ask_all(&jvms, |jvm| {
            let name = jvm.to_string().replace(|character: char| !character.is_alphanumeric() && character != '.', "-");
            let file = PathBuf::from(pattern.replace("%p", &name).replace("%t", &time));
            match write_whole(&file, |dump| send(jvm, token.as_ref(), &Request::Dump, dump)) {
                Ok(reply) => Ok(Answer { reply, file: Some(file) }),
                Err(reason @ Error::Output(_)) => bail!("cannot write {} ({reason})", file.display()),
                Err(error) => Err(error.into()),
            }
        });
        report(answers, Detail::OneLine, self.channel.json, out)
    }
}
