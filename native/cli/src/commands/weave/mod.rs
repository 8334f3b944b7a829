//! Weaves jars and class directories ahead of time, for programs that can have no agent.

mod choices;
mod container;
mod destination;
mod entries;
mod inputs;
mod instructions;
mod program;
mod tables_jar;
mod weaver;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use calltape_options::{OptionSpec, Options};
use calltape_query::text::printable;
use calltape_weaving::tables::Tables;

use self::choices::Choices;
use self::destination::{Destination, RUNTIME_JAR, TABLES_JAR};
use self::inputs::{Input, declared_main_class};
use self::instructions::{Instructions, Part};
use self::program::Program;
use self::weaver::Weaver;
use crate::installation::{agent_jar, library};
use crate::launch::AgentOptions;
use crate::terminal::Finish;
use crate::terminal::output::{Output, warn};

/// These mean nothing without the agent.
const AGENT_ONLY: [&str; 2] = ["cache", "collect"];

/// Weave jars and class directories, so that a program records with no agent, also as a native image
///
/// Give all of a program's class path in one run, in its order. The options decide what is woven, and are the defaults
/// of the woven program. Weaving needs Java, from JAVA_HOME or the PATH.
#[derive(clap::Args)]
#[command(
    override_usage = "calltape weave INPUT... --out DIR [--OPTION VALUE]...",
    mut_args(|arg| if AGENT_ONLY.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    after_help = "\
Examples:
  calltape weave app.jar lib/*.jar --out woven
  calltape weave build/classes lib/*.jar --out woven --packages com.acme --methods '**.OrderService.place'
  calltape weave app.jar collected --out woven      after a trial run with -Dcalltape.collect=collected"
)]
pub struct Weave {
    /// Jars, directories of classes, and directories that the agent's option `collect` has filled
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Where the woven copies and the runtime go. They replace those of an earlier run
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,

    /// The class that starts the program; those beside it in its jar are your own [default: the first Main-Class]
    #[arg(long, value_name = "CLASS")]
    main_class: Option<String>,

    /// For the Gradle plugin, whose options are meant for the agent too, and may be spelt in any way that it takes
    #[arg(long, hide = true, value_name = "NAME=VALUE")]
    shared_option: Vec<String>,

    #[command(flatten)]
    options: AgentOptions,
}

impl Weave {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let options = self.options()?;
        let inputs = Input::survey_all(&self.inputs)?;
        let main_class = self.main_class(&inputs)?;
        let tables = Tables {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            // The tables say which classes are own, and these paths would differ from one machine to the next.
            options: options.given.iter().filter(|setting| !setting.starts_with("own-jars=")).cloned().collect(),
            ..Tables::default()
        };
        let choices = Choices::of(&inputs, &options, main_class.as_deref().unwrap_or_default());
        choices.unmatched().iter().for_each(|line| warn(line));

        let cannot_write = || format!("cannot write to {}", self.out.display());
        let destination = Destination::prepare(&self.out, &inputs).with_context(cannot_write)?;
        let (agent, runtime) = (agent_jar()?, library(RUNTIME_JAR)?);
        std::fs::copy(&runtime, destination.staged(RUNTIME_JAR))
            .with_context(|| format!("cannot copy {} to {}", runtime.display(), self.out.display()))?;
        let mut program =
            Program::new(&choices, Weaver::start(&agent, inputs.iter().any(Input::is_collected))?, tables);
        let mut parts = Vec::new();
        for (input, name) in inputs.iter().zip(&destination.names) {
            let outcome = program.weave(input, &destination.staged(name));
            let outcome = outcome.with_context(|| format!("cannot weave {}", input.path.display()))?;
            parts.push(Part { input, woven: self.out.join(name), outcome });
        }
        if parts.iter().all(|part| part.outcome.woven_classes == 0) {
            return Ok(Finish::NothingFound("nothing was written: the inputs have no class to weave".to_owned()));
        }
        let main_class = main_class.or_else(|| only_main(&parts));
        program.tables.main_class = main_class.clone().unwrap_or_default();
        tables_jar::write(&destination.staged(TABLES_JAR), &program, &choices).with_context(cannot_write)?;
        destination.commit().with_context(cannot_write)?;

        self.report(out, &parts)?;
        let support = [TABLES_JAR, RUNTIME_JAR].map(|name| self.out.join(name));
        Instructions { parts: &parts, support: &support, main_class: main_class.as_deref() }.print(out)?;
        Ok(Finish::Done)
    }

    fn options(&self) -> Result<Options> {
        self.options.checked()?;
        let mut properties = Vec::new();
        for setting in &self.shared_option {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            match OptionSpec::named(name) {
                Some(spec) if spec.is_secret() || AGENT_ONLY.contains(&spec.name) => {}
                _ => properties.push((format!("calltape.{name}"), value.to_owned())),
            }
        }
        for (spec, value) in self.options.settings() {
            let name = spec.name;
            ensure!(!AGENT_ONLY.contains(&name), "--{name} is for the agent alone");
            ensure!(!spec.is_secret(), "--{name} would be stored in the output; set it when the program runs");
            properties.push((format!("calltape.{name}"), value.to_owned()));
        }
        let (options, mistakes) = Options::gather(&properties, "");
        mistakes.iter().for_each(|mistake| warn(mistake));
        Ok(options)
    }

    fn main_class(&self, inputs: &[Input]) -> Result<Option<String>> {
        let Some(given) = &self.main_class else { return Ok(declared_main_class(inputs)) };
        let exists = inputs.iter().flat_map(|input| &input.classes).any(|(class, _)| class == given);
        ensure!(exists, "--main-class {given} is in none of the inputs");
        Ok(Some(given.clone()))
    }

    fn report(&self, out: &mut Output, parts: &[Part]) -> Result<()> {
        let woven: usize = parts.iter().map(|part| part.outcome.woven_classes).sum();
        let own: usize = parts.iter().map(|part| part.outcome.own_classes).sum();
        let collected = parts.iter().filter(|part| part.input.is_collected());
        let collected = collected.map(|part| part.outcome.woven_classes).reduce(|sum, more| sum + more);
        let collected = collected.map(|count| format!(", {count} only collected")).unwrap_or_default();
        let (classes, directory) = (if woven == 1 { "class" } else { "classes" }, self.out.to_string_lossy());
        writeln!(out, "Wove {woven} {classes} into {}: {own} your own{collected}.", printable(&directory))?;
        if own == 0 {
            warn("no woven class counts as your own; name yours with --main-class, --own-packages or --own-jars");
        }
        Ok(())
    }
}

fn only_main(parts: &[Part]) -> Option<String> {
    let mut mains = parts.iter().flat_map(|part| &part.outcome.mains);
    mains.next().filter(|_| mains.next().is_none()).cloned()
}
