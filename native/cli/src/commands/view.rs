use std::io::{ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::terminal::Finish;
use crate::terminal::output::Output;
use crate::viewer::{Server, Sources, WatchedTapes, browser};

/// Open tapes in the browser
///
/// It prints the page's URL and serves it until it is interrupted. The page is only for this machine, and only for
/// whoever has the URL. A tape that is still being written grows on the screen, and the next run takes the place of
/// the one on show.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape view run.tape
  calltape view build/calltape                       every tape in a directory
  calltape view passed.tape failed.tape              two runs to compare
  calltape view run.tape --source ../shop --classpath 'lib/*'
  calltape view run.tape --no-open --port 7070       for ssh -L 7070:127.0.0.1:7070")]
pub struct View {
    /// Tapes, or directories that are searched for *.tape [default: those of the last `calltape test` here]
    #[arg(value_name = "TAPE")]
    tapes: Vec<PathBuf>,

    /// Only print the URL
    #[arg(long)]
    no_open: bool,

    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// A directory that is searched for source files, or a sources jar; may be repeated [default: the working directory]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,

    /// Jars and class directories, as for java -cp, to search before those that a tape names. Sources jars beside them are read, and other classes decompiled
    #[arg(long, value_name = "PATH", alias = "class-path")]
    classpath: Vec<String>,
}

impl View {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let tapes = WatchedTapes::open(self.tapes)?;
        let sources = Sources::new(self.source, &self.classpath)?;
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!("port {port} is in use; choose another, or leave --port out"),
            _ => anyhow!("cannot listen on port {port}: {error}"),
        })?;
        let (arrived, arrivals) = std::sync::mpsc::sync_channel(1);
        let server = Server::new(listener, tapes, sources, arrived)?;
        let url = server.url()?;
        writeln!(out, "{url}")?;
        out.flush()?;
        if !self.no_open {
            browser::open(&url, arrivals);
        }
        server.run()?;
        Ok(Finish::Done)
    }
}
