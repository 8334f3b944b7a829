use anyhow::{Result, bail};

use crate::Finish;
use crate::output::Output;

/// Open tapes in the browser
#[derive(clap::Args)]
pub struct View {}

impl View {
    pub fn run(self, _out: &mut Output) -> Result<Finish> {
        bail!("the viewer is not built yet")
    }
}
