//! The command lines that run what was woven.

use std::io::{self, Write};
use std::path::PathBuf;

use calltape_query::text::printable;

use super::inputs::{Input, Kind};
use super::program::Outcome;
use crate::terminal::output::Output;

pub struct Part<'a> {
    pub input: &'a Input,
    pub woven: PathBuf,
    pub outcome: Outcome,
}

pub struct Instructions<'a> {
    pub parts: &'a [Part<'a>],
    /// The tables and the runtime.
    pub support: &'a [PathBuf],
    pub main_class: Option<&'a str>,
}

impl Instructions<'_> {
    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        let launcher = self.parts.iter().find_map(|part| match &part.input.kind {
            Kind::Launched { launcher, .. } => Some(launcher.as_str()),
            _ => None,
        });
        let main = launcher.or(self.main_class).unwrap_or("MAIN_CLASS");
        let class_path = joined(self.parts.iter().map(|part| &part.woven).chain(self.support));
        command(out, "On the class path", &format!("java -cp {class_path} {}", quoted(main)))?;
        if let Some(module) = self.main_module(main) {
            self.print_for_modules(out, &quoted(&format!("{module}/{main}")))?;
        }
        if launcher.is_none() {
            command(out, "As a native image", &format!("native-image -cp {class_path} {}", quoted(main)))?;
        }
        writeln!(out)?;
        out.hint("java -jar ignores the class path, and so would not find the runtime.")?;
        out.hint("From JDK 24 on, add --enable-native-access=ALL-UNNAMED. Options are -Dcalltape.NAME=VALUE.")
    }

    /// Most libraries are modules, which says nothing of how the program is run.
    fn main_module(&self, main: &str) -> Option<&str> {
        let has_main = |part: &&Part| part.input.classes.iter().any(|(class, _)| class == main);
        self.parts.iter().find(has_main).or(self.parts.first())?.outcome.module.as_deref()
    }

    fn print_for_modules(&self, out: &mut Output, main: &str) -> io::Result<()> {
        // A jar with no descriptor is an automatic module, which reads the class path as it is.
        let (modules, plain): (Vec<_>, Vec<_>) = (self.parts.iter())
            .partition(|part| part.outcome.module.is_some() || matches!(part.input.kind, Kind::Jar { .. }));
        let named = || modules.iter().filter_map(|part| Some((part.outcome.module.as_ref()?, part)));
        let reads: String =
            named().map(|(name, _)| format!(" --add-reads {}", quoted(&format!("{name}=ALL-UNNAMED")))).collect();
        let rest =
            format!("{reads} -cp {} -m {main}", joined(plain.iter().map(|part| &part.woven).chain(self.support)));
        let woven = joined(modules.iter().map(|part| &part.woven));
        command(out, "On the module path", &format!("java -p {woven}{rest}"))?;

        let patches: String = named()
            .map(|(name, part)| format!(" --patch-module {}", quoted(&format!("{name}={}", part.woven.display()))))
            .collect();
        let originals = joined(
            modules.iter().map(|part| if part.outcome.module.is_some() { &part.input.path } else { &part.woven }),
        );
        command(out, "Over the original modules", &format!("java -p {originals}{patches}{rest}"))
    }
}

fn command(out: &mut Output, heading: &str, line: &str) -> io::Result<()> {
    writeln!(out, "\n{heading}:\n  {}", printable(line))
}

fn joined<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> String {
    quoted(
        &paths
            .map(|path| path.to_string_lossy())
            .collect::<Vec<_>>()
            .join(&calltape_system::PATH_SEPARATOR.to_string()),
    )
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "=:/._-".contains(it));
    if is_plain { word.to_owned() } else { calltape_system::for_shell(word) }
}
