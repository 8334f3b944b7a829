//! Standard output, in colour only on a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
use calltape_query::render::printable;
use serde::Serialize;

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const OWN: Style = AnsiColor::Cyan.on_default().bold();
pub const RESULT: Style = AnsiColor::Green.on_default();
pub const THROWN: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const WRITE: Style = AnsiColor::Magenta.on_default();

pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    has_colour: bool,
    /// Nothing unless it is a terminal.
    pub width: Option<usize>,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout();
        let has_colour = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
        let width = stdout.is_terminal().then(terminal_size::terminal_size).flatten().map(|(width, _)| width.0.into());
        Output { stdout: BufWriter::with_capacity(1 << 16, stdout.lock()), has_colour, width }
    }

    pub fn styled(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        if self.has_colour { write!(self, "{style}{text}{style:#}") } else { write!(self, "{text}") }
    }

    /// A line that tells what to type next.
    pub fn hint(&mut self, text: impl Display) -> io::Result<()> {
        self.styled(DIM, text)?;
        writeln!(self)
    }

    /// A line of a two-column listing. The value may come from a tape.
    pub fn field(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        self.styled(DIM, format_args!("{label:<12}"))?;
        writeln!(self, "{}", printable(&value.to_string()))
    }

    /// One object on one line.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut self.stdout, TerminalSafe))?;
        writeln!(self)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// JSON escapes only the first 32 control characters. A terminal obeys more, and `\uXXXX` is right in both.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        writer.write_all(printable(fragment).as_bytes())
    }
}

/// One line on stderr.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "calltape: {}", printable(text));
}
