mod parts;
mod sources;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use calltape_options::{MemberPattern, count};
use calltape_query::export::{Format, exporter, write_excerpt};
use calltape_query::questions::screen::{Lens, Shaping};
use calltape_query::text::plural;
use calltape_query::{Filter, Gaps};

use self::parts::Parts;
use self::sources::{Sources, ensure_one_tape_has_calls};
use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, Selection};
use crate::out_file::{OutFile, ensure_is_no_evidence};
use crate::terminal::Finish;
use crate::terminal::output::{Output, PLAIN};
use crate::viewer::snapshot;

const DIAGRAM_ROWS: u64 = 40;
const PAGE_ROWS: u64 = 2000;
const MAX_ROWS: u64 = 65_535;
const NO_CALL: &str = "there is no call to export";

/// Write a tape in another tool's format, or one test as a small tape
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape export run.tape --format flamegraph --out flames.svg
  calltape export run.tape --format perfetto --min-duration 10us --out run.pftrace
  calltape export run.tape --format mermaid --call 1.9 --app
  calltape export run.tape --test CartTest.adds --app --out ticket.html
  calltape export tapes/ --test CartTest.adds --redact pin,iban --redact ann@example.com --out adds.tape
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

    /// Also hide the values that go by this name, and this text wherever it stands. Repeat it, or part names by commas
    #[arg(long, value_name = "WORD_OR_TEXT", value_parser = some_text)]
    redact: Vec<String>,

    /// For mermaid and html: fold libraries and repeats, as tree --app does
    #[arg(long)]
    app: bool,

    /// For mermaid and html: fold the calls of these methods
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<MemberPattern>,

    /// For mermaid and html: show at most this many rows of the tree [default: 40 and 2,000]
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
    /// Whole tests or recordings with the work that they handed off, as a tape of their own
    Tape,
}

fn some_text(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("expected a name or a text") } else { Ok(text.to_owned()) }
}

impl Export {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (format, selection) = (self.format()?, Selection::of(&self.tape, &self.filter)?);
        if format == FormatName::Tape {
            self.ensure_fits_a_tape(&selection.filter)?;
            ensure_one_tape_has_calls(&selection)?;
        }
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
        let open = if format == FormatName::Tape { OutFile::open_for_tape } else { OutFile::open };
        let mut files = vec![path.clone()];
        let calls = match open(path, &inputs).with_context(cannot_write)? {
            OutFile::Stdout => return self.print(&selection, format, out),
            OutFile::Stream(mut stream) => {
                let calls = self.write(&selection, format, &mut stream)?;
                stream.flush().with_context(cannot_write)?;
                calls
            }
            OutFile::Whole(file) if format == FormatName::Otlp => {
                let mut parts = Parts::new(path, file, &inputs);
                let calls = self.write(&selection, format, &mut parts)?;
                if calls > 0 {
                    files = parts.finish().with_context(cannot_write)?;
                }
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
            OutFile::NewTape(mut file) => {
                let calls = self.write(&selection, format, &mut file)?;
                if calls > 0 {
                    file.finish_new().with_context(cannot_write)?;
                }
                calls
            }
        };
        if calls == 0 {
            return selection.nothing_found(NO_CALL);
        }
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        if self.tape.json {
            let mut written = serde_json::json!({ "file": files[0], "calls": calls });
            if files.len() > 1 {
                written["further_files"] = files[1..].into();
            }
            out.json(&written)?;
        } else {
            out.row("", PLAIN, format_args!("Wrote {} from {}.", files.join(", "), plural(calls, "call")))?;
        }
        Ok(Finish::Done)
    }

    fn print(&self, selection: &Selection, format: FormatName, out: &mut Output) -> Result<Finish> {
        let binary = [FormatName::Perfetto, FormatName::Parquet, FormatName::Otlp, FormatName::Tape];
        if out.is_terminal && binary.contains(&format) {
            bail!("this format is binary; name a file with --out");
        }
        if self.write(selection, format, out)? == 0 { selection.nothing_found(NO_CALL) } else { Ok(Finish::Done) }
    }

    fn format(&self) -> Result<FormatName> {
        let extension = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        self.format.or_else(|| clap::ValueEnum::from_str(extension?, true).ok()).context(
            "the file's name does not tell the format; add --format perfetto, folded, flamegraph, mermaid, parquet, otlp, html or tape",
        )
    }

    fn ensure_fits_a_tape(&self, filter: &Filter) -> Result<()> {
        let narrowing = [
            ("--method", filter.method.is_some()),
            ("--thread", filter.thread.is_some()),
            ("--from", filter.from.is_some()),
            ("--to", filter.to.is_some()),
            ("--min-duration", filter.min_duration_ns > 0),
            ("--app", self.app),
            ("--hide", !self.hide.is_empty()),
            ("--rows", self.rows.is_some()),
        ];
        let given: Vec<_> = narrowing.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect();
        ensure!(
            given.is_empty(),
            "a tape holds whole recordings, so it cannot take {}; choose them with --test, --failed or --recording",
            given.join(" or ")
        );
        Ok(())
    }

    fn write(&self, selection: &Selection, name: FormatName, mut out: impl Write + Send) -> Result<u64> {
        let lens = match name {
            _ if self.app => Lens::Own,
            FormatName::Mermaid => Lens::Outline,
            _ => Lens::Everything,
        };
        let shaping = Shaping { lens, hidden: MemberPattern::any_of(&self.hide) };
        let mut sources = Sources::of(selection, &self.redact)?;
        let format = match name {
            FormatName::Perfetto => Format::Perfetto,
            FormatName::Folded => Format::Folded,
            FormatName::Flamegraph => Format::Flamegraph,
            FormatName::Mermaid => Format::Mermaid,
            FormatName::Parquet => Format::Parquet,
            FormatName::Otlp => Format::Otlp,
            FormatName::Html => {
                let rows = self.rows.unwrap_or(PAGE_ROWS) as usize;
                return sources.write_first(|reader, filter| snapshot::write(reader, filter, &shaping, rows, &mut out));
            }
            FormatName::Tape => {
                let tape_id = fastrand::u64(..);
                return sources.write_first(|reader, filter| Ok(write_excerpt(reader, filter, tape_id, &mut out)?));
            }
        };
        let (mut exporter, mut calls) =
            (exporter(format, out, shaping, self.rows.unwrap_or(DIAGRAM_ROWS) as usize)?, 0);
        for source in sources.open() {
            let (reader, filter) = source?;
            calls += exporter.add(&reader, &filter)?;
        }
        exporter.finish()?;
        Ok(calls)
    }
}
