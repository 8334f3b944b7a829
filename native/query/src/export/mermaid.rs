//! A Mermaid sequence diagram of the first tree that passes the filter, with a participant for each class.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Exporter;
use crate::questions::fold::{Folded, Folder, Folding};
use crate::render::{self, CallText, Detail, Ending};
use crate::text::{printable, shortened, simple_name};
use crate::{Filter, Reader, TopCalls};

const LONGEST_LABEL: usize = 80;

pub(super) struct Diagram<W> {
    out: W,
    folding: Folding,
    rows: usize,
    participants: Vec<String>,
    body: String,
    /// For each open call: its participant, and the line that ends it.
    open: Vec<(usize, String)>,
}

impl<W: Write> Diagram<W> {
    pub fn new(out: W, folding: Folding, rows: usize) -> Self {
        Diagram { out, folding, rows, participants: Vec::new(), body: String::new(), open: Vec::new() }
    }

    fn participant(&mut self, name: String) -> usize {
        self.participants.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.participants.push(name);
            self.participants.len() - 1
        })
    }

    fn close_down_to(&mut self, level: usize) {
        self.open.drain(level.min(self.open.len())..).rev().for_each(|(_, line)| self.body += &line);
    }
}

impl<W: Write> Exporter for Diagram<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        let (definitions, mut tops) = (reader.definitions(), TopCalls::new(reader, filter)?);
        let Some(top) = tops.next().transpose()?.filter(|_| self.participants.is_empty()) else { return Ok(0) };
        let Some(call) = top.first_call(reader)? else { return Ok(0) };
        self.participant(top.thread(reader)?.to_string());
        for row in Folder::new(reader, &self.folding).fold(&tops, &call, self.rows)?.rows {
            self.close_down_to(row.level);
            let from = self.open.last().map_or(0, |(participant, _)| *participant);
            let line = match row.content {
                Folded::Call { id, sql } => {
                    let call = reader.seen(id)?;
                    let text = CallText::of(&call, definitions);
                    let to = self.participant(simple_name(&call.method(definitions).class));
                    self.open.push((
                        to,
                        match (text.ending, text.outcome.trim_start_matches([' ', '→'])) {
                            (_, "") => format!("    deactivate p{to}\n"),
                            (Ending::Threw, outcome) => format!("    p{to}--x-p{from}: {}\n", label(outcome)),
                            (_, outcome) => format!("    p{to}-->>-p{from}: {}\n", label(outcome)),
                        },
                    ));
                    let message = sql.map_or_else(|| text.method + &text.arguments, |sql| sql.to_string());
                    let (crossing, thread) = (reader.crossing(&call, row.parent)?, reader.thread_of(&call)?);
                    let (arrow, message) = match crossing.and_then(|it| render::crossing(it, &thread, definitions)) {
                        Some(crossing) => ("-)", format!("({crossing}) {message}")),
                        None => ("->>", message),
                    };
                    format!("p{from}{arrow}+p{to}: {}", label(&format!("{} {message}", reader.id(id))))
                }
                Folded::Mark(mark) => {
                    format!("Note over p{from}: {}", label(&render::mark(&mark, definitions, Detail::Brief)))
                }
                Folded::Run(run) => format!("Note over p{from}: {}", label(&run.text)),
            };
            let _ = writeln!(self.body, "    {line}");
        }
        self.close_down_to(0);
        Ok(call.calls)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if !self.participants.is_empty() {
            writeln!(self.out, "sequenceDiagram")?;
        }
        for (index, name) in self.participants.iter().enumerate() {
            writeln!(self.out, "    participant p{index} as {}", label(name))?;
        }
        self.out.write_all(self.body.as_bytes())?;
        self.out.flush()
    }
}

/// Anything that Mermaid, HTML or Markdown could take for syntax becomes an entity code.
fn label(text: &str) -> String {
    let escape = |character: char| {
        let is_plain = character.is_alphanumeric() || " .,()=@?!'-_/…".contains(character);
        if is_plain { character.to_string() } else { format!("#{};", u32::from(character)) }
    };
    shortened(&printable(text), LONGEST_LABEL).chars().map(escape).collect()
}
