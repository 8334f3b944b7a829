//! Standard output, in colour only on a terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Stdout, Write};

use anstyle::{AnsiColor, Style};
use calltape_query::text::printable;
use calltape_query::{CallBrief, Gaps};
use serde::Serialize;
use textwrap::WordSplitter;
use unicode_width::UnicodeWidthStr;

use super::progress;

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const OWN: Style = AnsiColor::Cyan.on_default().bold();
pub const RESULT: Style = AnsiColor::Green.on_default();
pub const THROWN: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const EVENT: Style = AnsiColor::Blue.on_default();
pub const WRITE: Style = AnsiColor::Magenta.on_default();

pub const LEAST_WIDTH: usize = 50;
const BUFFER_BYTES: usize = 1 << 16;
/// It stays in the buffer until a flush, so that the last line can get one more field.
const END_OF_OBJECT: &[u8] = b"}\n";

enum Sink {
    Stdout(Stdout),
    /// Once the buffer has `room` bytes it behaves like a closed pipe, which ends the command.
    Memory {
        room: usize,
    },
}

pub struct Output {
    sink: Sink,
    buffer: Vec<u8>,
    /// Of all that has been answered. They are told when the command ends.
    pub gaps: Gaps,
    pub is_terminal: bool,
    has_colour: bool,
    /// Of the terminal, or as it was asked for. Rows fit it; a command that is to be copied is never broken.
    pub width: Option<usize>,
    /// Where styled text has come to in its line, if there is a width.
    column: usize,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout();
        let has_colour = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
        let width = stdout
            .is_terminal()
            .then(terminal_size::terminal_size)
            .flatten()
            .map(|(width, _)| LEAST_WIDTH.max(width.0.into()));
        let is_terminal = stdout.is_terminal();
        Output { sink: Sink::Stdout(stdout), is_terminal, has_colour, width, ..Output::in_memory(0) }
    }

    pub fn in_memory(room: usize) -> Self {
        let (buffer, gaps) = Default::default();
        Output {
            sink: Sink::Memory { room },
            buffer,
            gaps,
            is_terminal: false,
            has_colour: false,
            width: None,
            column: 0,
        }
    }

    /// What `print` would write here, or nothing if that is more than `room` bytes.
    pub fn draft<E>(
        &self,
        room: usize,
        print: impl FnOnce(&mut Output) -> Result<(), E>,
    ) -> Result<Option<Vec<u8>>, E> {
        let mut draft = Output { has_colour: self.has_colour, width: self.width, ..Output::in_memory(room) };
        let printed = print(&mut draft);
        if draft.buffer.len() < room { printed.map(|()| Some(draft.buffer.as_slice().into())) } else { Ok(None) }
    }

    /// What was written to memory.
    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.buffer).into_owned()
    }

    /// A line of an answer: a dim lead, such as an id, and text that may come from a tape.
    pub fn row(&mut self, lead: impl Display, style: Style, text: impl Display) -> io::Result<()> {
        self.styled(DIM, lead)?;
        let text = printable(&text.to_string()).into_owned();
        let (Some(width), Some(room)) = (self.width, self.room().filter(|&room| text.width() > room)) else {
            self.styled(style, text)?;
            return writeln!(self);
        };
        let indent = " ".repeat((width - room + 2).min(width / 2));
        let first = " ".repeat(width - room.max(1));
        let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&indent);
        for (index, line) in
            textwrap::wrap(&text, options.word_splitter(WordSplitter::NoHyphenation)).iter().enumerate()
        {
            self.styled(style, line.strip_prefix(&first).filter(|_| index == 0).unwrap_or(line))?;
            writeln!(self)?;
        }
        Ok(())
    }

    /// The same for a call, which is shortened and not broken.
    pub fn call(&mut self, lead: impl Display, style: Style, call: &CallBrief) -> io::Result<()> {
        self.styled(DIM, lead)?;
        self.row("", style, call.text_within(self.room()))
    }

    /// What is left of the line.
    pub fn room(&self) -> Option<usize> {
        self.width.map(|width| width.saturating_sub(self.column))
    }

    pub fn styled(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        if self.has_colour { write!(self, "{style}{text}{style:#}") } else { write!(self, "{text}") }?;
        if self.width.is_some() {
            self.column += text.to_string().rsplit('\n').next().map_or(0, str::width);
        }
        Ok(())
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

    /// Adds a field to the last object, or makes one if there is none.
    pub fn extend_last_json(&mut self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let open = self.buffer.strip_suffix(END_OF_OBJECT).map(<[u8]>::len);
        open.into_iter().for_each(|length| self.buffer.truncate(length));
        write!(self, "{}\"{name}\":", if open.is_some() { ',' } else { '{' })?;
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *self, TerminalSafe))?;
        self.write_all(END_OF_OBJECT)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            progress::end();
        }
        if self.column > 0 && bytes.contains(&b'\n') {
            self.column = 0;
        }
        match &mut self.sink {
            Sink::Stdout(stdout) => {
                if self.buffer.len() >= BUFFER_BYTES {
                    stdout.write_all(self.buffer.drain(..self.buffer.len() - END_OF_OBJECT.len()).as_slice())?;
                }
                self.buffer.write(&bytes[..bytes.len().min(BUFFER_BYTES)])
            }
            Sink::Memory { room } if self.buffer.len() < *room => {
                self.buffer.write(&bytes[..bytes.len().min(*room - self.buffer.len())])
            }
            Sink::Memory { .. } => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let Sink::Stdout(stdout) = &mut self.sink else { return Ok(()) };
        stdout.write_all(self.buffer.drain(..).as_slice())?;
        stdout.flush()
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
