//! A Mermaid sequence diagram of the first tree that passes the filter, with a lifeline for each object.

use std::fmt::Write as _;
use std::io::{self, Write};

use calltape_format::definition::{Definitions, Method};

use super::Exporter;
use crate::questions::fold::Folded;
use crate::questions::screen::{Shaper, Shaping};
use crate::render::{self, CallText, Detail, Ending, Renderer};
use crate::text::{count, printable, shortened, simple_name};
use crate::{Call, Filter, Outcome, Reader, TopCalls};

const LONGEST_LABEL: usize = 80;

pub(super) struct Diagram<W> {
    out: W,
    shaping: Shaping,
    rows: usize,
    participants: Vec<String>,
    body: String,
    /// For each open call: its participant, and the line that ends it.
    open: Vec<(usize, String)>,
}

impl<W: Write> Diagram<W> {
    pub fn new(out: W, shaping: Shaping, rows: usize) -> Self {
        Diagram { out, shaping, rows, participants: Vec::new(), body: String::new(), open: Vec::new() }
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
        for row in Shaper::new(reader, &self.shaping).screen(&tops, &call, self.rows)?.rows {
            self.close_down_to(row.level);
            let from = self.open.last().map_or(0, |(participant, _)| *participant);
            let line = match row.content {
                Folded::Call { id, sql } => {
                    let call = reader.seen(id)?;
                    let text = CallText::of(&call, definitions);
                    let class = self.open.is_empty().then(|| simple_name(&call.method(definitions).class));
                    let to = lifeline(&call, definitions).or(class).map_or(from, |name| self.participant(name));
                    self.open.push((
                        to,
                        match (text.ending, text.outcome.trim_start_matches([' ', '→'])) {
                            (_, "") => format!("    deactivate p{to}\n"),
                            (Ending::Threw, outcome) => format!("    p{to}--x-p{from}: {}\n", label(outcome)),
                            (_, outcome) => format!("    p{to}-->>-p{from}: {}\n", label(outcome)),
                        },
                    ));
                    let message = sql
                        .map_or_else(|| message(text, call.method(definitions)), |sql| sql.within(Some(LONGEST_LABEL)));
                    let more = if row.more_like_it > 0 {
                        format!("(+{} more) ", count(row.more_like_it))
                    } else {
                        String::new()
                    };
                    let message = format!("{}{more}{message}", if row.skips_callers { "… " } else { "" });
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

/// The object that is called or made. A static method has none, and runs on its caller's lifeline.
fn lifeline(call: &Call, definitions: &Definitions) -> Option<String> {
    let method = call.method(definitions);
    let object = match call.outcome() {
        Outcome::Returned(made) if method.is_constructor() => made,
        _ => call.inputs(definitions).0,
    };
    let name = object.filter(|it| it.reference().is_some()).map(|object| Renderer(definitions).name(&object));
    name.or_else(|| (!method.is_static).then(|| simple_name(&method.class)))
}

fn message(CallText { target, method: name, arguments, .. }: CallText, method: &Method) -> String {
    if method.enters_with_receiver() { name + &arguments } else { target + &name + &arguments }
}

/// Anything that Mermaid, HTML or Markdown could take for syntax becomes an entity code.
fn label(text: &str) -> String {
    let escape = |character: char| {
        let is_plain = character.is_alphanumeric() || " .,()=@?!'-_/…".contains(character);
        if is_plain { character.to_string() } else { format!("#{};", u32::from(character)) }
    };
    shortened(&printable(text), LONGEST_LABEL).chars().map(escape).collect()
}
