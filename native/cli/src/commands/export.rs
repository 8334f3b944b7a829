use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use calltape_options::{MemberPattern, count};
use calltape_query::Gaps;
use calltape_query::export::{Format, exporter};
use calltape_query::questions::fold::Folding;
use calltape_query::text::plural;

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, Selection};
use crate::out_file::{OutFile, ensure_is_no_evidence};
use crate::terminal::Finish;
use crate::terminal::output::{Output, PLAIN};
use crate::viewer::snapshot;

const DIAGRAM_ROWS: u64 = 100;
const PAGE_ROWS: u64 = 2000;
const MAX_ROWS: u64 = 65_535;
const NO_CALL: &str = "there is no call to export";

/// Write a tape in another tool's format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape export run.tape --format flamegraph --out flames.svg
  calltape export run.tape --format perfetto --min-duration 10us --out run.pftrace
  calltape export run.tape --format mermaid --call 1.9 --app
  calltape export run.tape --test CartTest.adds --app --out ticket.html
  calltape export tapes/ --out calls.parquet
  calltape export client.tape server.tape --out spans.otlp")]
pub struct Export {
    #[command(flatten)]
    tape: TapeArguments,

    /// The format [default: as the extension of --out says]
    #[arg(long, ignore_case = true, required_unless_present = "out")]
    format: Option<FormatName>,

    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE", required_if_eq("json", "true"))]
    out: Option<PathBuf>,

    /// For mermaid and html: fold libraries and repeats, as tree --app does
    #[arg(long)]
    app: bool,

    /// For mermaid and html: fold the calls of these methods
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<MemberPattern>,

    /// For mermaid and html: show at most this many rows of the tree [default: 100 and 2,000]
    #[arg(long, value_name = "N", value_parser = |text: &str| count(text, 1..=MAX_ROWS))]
    rows: Option<u64>,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FormatName {
    /// A trace for ui.perfetto.dev: a track a thread, a slice a call
    #[value(alias = "pftrace", alias = "perfetto-trace")]
    Perfetto,
    /// Stacks with their self time in nanoseconds, one a line
    #[value(alias = "collapsed")]
    Folded,
    /// An interactive SVG
    #[value(alias = "svg")]
    Flamegraph,
    /// A sequence diagram of one tree
    #[value(alias = "mmd")]
    Mermaid,
    /// A table with a row a call
    Parquet,
    /// OpenTelemetry spans of own calls, SQL and requests, as protobuf
    Otlp,
    /// One tree with its values, as a page that needs no server
    #[value(alias = "htm")]
    Html,
}

impl Export {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (format, selection) = (self.format()?, Selection::of(&self.tape, &self.filter)?);
        if ![FormatName::Mermaid, FormatName::Html].contains(&format) && (self.app || !self.hide.is_empty()) {
            bail!(
                "--app and --hide shape only a mermaid diagram or an html page; narrow other formats with the filters"
            );
        }
        for reader in selection.tapes.open() {
            out.gaps.merge(Gaps::of_trees(&reader?, &selection.filter)?);
        }
        let Some(path) = &self.out else { return self.print(&selection, format, out) };
        if format == FormatName::Otlp && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            bail!("cannot write {}: otlp is protobuf, not JSON; use a name such as spans.otlp", path.display());
        }
        let cannot_write = || format!("cannot write {}", path.display());
        let inputs: Vec<_> = selection.tapes.files().iter().map(|file| &*file.path).collect();
        let calls = match OutFile::open(path, &inputs).with_context(cannot_write)? {
            OutFile::Stdout => return self.print(&selection, format, out),
            OutFile::Stream(mut stream) => {
                let calls = self.write(&selection, format, &mut stream)?;
                stream.flush().with_context(cannot_write)?;
                calls
            }
            OutFile::Whole(mut file) => {
                let calls = self.write(&selection, format, &mut file)?;
                if calls > 0 {
                    // A JVM may have begun a tape there meanwhile.
                    ensure_is_no_evidence(path, &inputs).with_context(cannot_write)?;
                    file.finish_replacing().with_context(cannot_write)?;
                }
                calls
            }
        };
        if calls == 0 {
            return selection.nothing_found(NO_CALL);
        }
        if self.tape.json {
            out.json(&serde_json::json!({ "file": path.to_string_lossy(), "calls": calls }))?;
        } else {
            out.row("", PLAIN, format_args!("Wrote {} from {}.", path.display(), plural(calls, "call")))?;
        }
        Ok(Finish::Done)
    }

    fn print(&self, selection: &Selection, format: FormatName, out: &mut Output) -> Result<Finish> {
        if out.is_terminal && [FormatName::Perfetto, FormatName::Parquet, FormatName::Otlp].contains(&format) {
            bail!("this format is binary; name a file with --out");
        }
        if self.write(selection, format, out)? == 0 { selection.nothing_found(NO_CALL) } else { Ok(Finish::Done) }
    }

    fn format(&self) -> Result<FormatName> {
        let extension = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        self.format.or_else(|| clap::ValueEnum::from_str(extension?, true).ok()).context(
            "the file's name does not tell the format; add --format perfetto, folded, flamegraph, mermaid, parquet, otlp or html",
        )
    }

    fn write(&self, selection: &Selection, name: FormatName, mut out: impl Write + Send) -> Result<u64> {
        let folding = Folding { is_app: self.app, hidden: MemberPattern::any_of(&self.hide) };
        let format = match name {
            FormatName::Perfetto => Format::Perfetto,
            FormatName::Folded => Format::Folded,
            FormatName::Flamegraph => Format::Flamegraph,
            FormatName::Mermaid => Format::Mermaid,
            FormatName::Parquet => Format::Parquet,
            FormatName::Otlp => Format::Otlp,
            FormatName::Html => {
                let rows = self.rows.unwrap_or(PAGE_ROWS) as usize;
                let write =
                    |reader: io::Result<_>| snapshot::write(&reader?, &selection.filter, &folding, rows, &mut out);
                return selection.tapes.open().map(write).find(|calls| !matches!(calls, Ok(0))).unwrap_or(Ok(0));
            }
        };
        let (mut exporter, mut calls) =
            (exporter(format, out, folding, self.rows.unwrap_or(DIAGRAM_ROWS) as usize)?, 0);
        for reader in selection.tapes.open() {
            calls += exporter.add(&reader?, &selection.filter)?;
        }
        exporter.finish()?;
        Ok(calls)
    }
}
