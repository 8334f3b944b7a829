use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

use crate::terminal::Finish;
use crate::terminal::output::Output;

/// Print a script that completes calltape's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape completions bash > ~/.local/share/bash-completion/completions/calltape
  calltape completions fish > ~/.config/fish/completions/calltape.fish")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut calltape: clap::Command, out: &mut Output) -> Result<Finish> {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut calltape, "calltape", &mut script);
        out.write_all(&script)?;
        Ok(Finish::Done)
    }
}
