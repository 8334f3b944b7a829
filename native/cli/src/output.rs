//! Standard output, in colour only on a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use anstyle::{AnsiColor, Style};
use calltape_query::render::printable;
use serde::Serialize;

use crate::progress;

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const OWN: Style = AnsiColor::Cyan.on_default().bold();
pub const RESULT: Style = AnsiColor::Green.on_default();
pub const THROWN: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const EVENT: Style = AnsiColor::Blue.on_default();
pub const WRITE: Style = AnsiColor::Magenta.on_default();

enum Sink {
    Stdout(BufWriter<Stdout>),
    /// Once it has `room` bytes it behaves like a closed pipe, which ends the command.
    Memory {
        bytes: Vec<u8>,
        room: usize,
    },
}

pub struct Output {
    sink: Sink,
    pub is_terminal: bool,
    has_colour: bool,
    /// Nothing unless it is a terminal.
    pub width: Option<usize>,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout();
        let has_colour = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
        let width = stdout.is_terminal().then(terminal_size::terminal_size).flatten().map(|(width, _)| width.0.into());
        let is_terminal = stdout.is_terminal();
        Output { sink: Sink::Stdout(BufWriter::with_capacity(1 << 16, stdout)), is_terminal, has_colour, width }
    }

    pub fn in_memory(room: usize) -> Self {
        Output { sink: Sink::Memory { bytes: Vec::new(), room }, is_terminal: false, has_colour: false, width: None }
    }

    /// What `print` would write here, or nothing if that is more than `room` bytes.
    pub fn draft<E>(
        &self,
        room: usize,
        print: impl FnOnce(&mut Output) -> Result<(), E>,
    ) -> Result<Option<Vec<u8>>, E> {
        let mut draft = Output { has_colour: self.has_colour, width: self.width, ..Output::in_memory(room) };
        let printed = print(&mut draft);
        match draft.sink {
            Sink::Memory { bytes, .. } if bytes.len() < room => printed.map(|()| Some(bytes.as_slice().into())),
            _ => Ok(None),
        }
    }

    /// What was written to memory.
    pub fn into_text(self) -> String {
        match self.sink {
            Sink::Memory { bytes, .. } => String::from_utf8_lossy(&bytes).into_owned(),
            Sink::Stdout(_) => String::new(),
        }
    }

    /// A line of an answer: a dim lead, such as an id, and text that may come from a tape.
    pub fn row(&mut self, lead: impl Display, style: Style, text: impl Display) -> io::Result<()> {
        self.styled(DIM, lead)?;
        self.styled(style, printable(&text.to_string()))?;
        writeln!(self)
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
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *self, TerminalSafe))?;
        writeln!(self)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            progress::end();
        }
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout.write(bytes),
            Sink::Memory { bytes: kept, room } if kept.len() < *room => {
                kept.write(&bytes[..bytes.len().min(*room - kept.len())])
            }
            Sink::Memory { .. } => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Sink::Stdout(stdout) = &mut self.sink { stdout.flush() } else { Ok(()) }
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
    progress::clear();
    let _ = writeln!(io::stderr(), "calltape: {}", printable(text));
}
