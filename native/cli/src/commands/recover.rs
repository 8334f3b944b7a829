use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use calltape_control::WholeFile;
use calltape_format::Tape;
use calltape_format::ring::file::path_beside;
use calltape_query::Reader;
use calltape_query::questions::info::TapeInfo;
use calltape_query::tapes::cannot_read;
use calltape_query::text::{plural, printable};

use crate::input::OneTape;
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// Turn a tape and the rings that its JVM left behind into one file
///
/// Every command reads the two together, so this is for moving or sharing a tape. Without --out it replaces the tape
/// and removes the rings file. A damaged tape, or one that is still being written, is only ever copied.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape recover run.tape
  calltape recover run.tape --out for-the-ticket.tape")]
pub struct Recover {
    #[command(flatten)]
    tape: OneTape,

    /// Write to this new file, and leave the tape and its rings as they are
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Recover {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let path = &self.tape.path;
        // The lock is held until the end, so that no JVM takes the tape meanwhile.
        let lock = path.is_file().then(|| File::open(path).ok()).flatten();
        let locking = lock.as_ref().map(calltape_system::try_lock);
        let is_live = matches!(locking, Some(Err(TryLockError::WouldBlock)));
        let open = if matches!(locking, Some(Ok(()))) { Tape::open_locked } else { Tape::open };
        let tape = open(path).map_err(|error| cannot_read(path, &error))?;
        match &self.out {
            Some(copy) if copy.symlink_metadata().is_ok() => {
                bail!("{} exists already; choose another name", copy.display())
            }
            None if is_live => {
                bail!("a JVM is still writing {}; --out FILE makes a copy of what it has so far", path.display())
            }
            None if tape.is_damaged() => {
                bail!("{} is damaged, so it is not replaced; --out FILE copies what is intact", path.display())
            }
            _ => {}
        }
        let target = self.out.as_deref().unwrap_or(path);
        write(&tape, target, self.out.is_some()).with_context(|| format!("cannot write {}", target.display()))?;
        if self.out.is_none() && tape.has_rings() {
            fs::remove_file(path_beside(path)).context("cannot remove the rings file")?;
        }

        let info = TapeInfo::of(&Reader::new(Tape::open(target).map_err(|error| cannot_read(target, &error))?))?;
        if self.tape.json {
            out.json(&info)?;
        } else {
            let (recordings, calls) = (plural(info.recordings, "recording"), plural(info.calls, "call"));
            writeln!(
                out,
                "{} has {recordings} with {calls}, and needs no other file.",
                printable(&target.to_string_lossy())
            )?;
        }
        Ok(Finish::Done)
    }
}

fn write(tape: &Tape, target: &Path, is_copy: bool) -> std::io::Result<()> {
    let mut file = WholeFile::create(&if is_copy { target.to_owned() } else { target.canonicalize()? })?;
    tape.write_recovered(fastrand::u64(..), &mut file)?;
    if is_copy { file.finish_new() } else { file.finish_replacing() }
}
