//! A method's lines in the order of its source, each with what happened on it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use calltape_format::definition::{Flow, Method};
use calltape_query::questions::lines::Visit;
use calltape_query::text::printable;

use crate::terminal::output::{DIM, Output, PLAIN, RESULT, THROWN};
use crate::viewer::Source;

/// The notes of a longer line begin under it.
const WIDEST_CODE: usize = 64;
/// More lines than this without any of the method's code are left out: a lambda's body, or the rest of a class.
const LONGEST_BREAK: u32 = 6;
/// How far above its first instruction a method's declaration is looked for.
const LONGEST_HEAD: u32 = 12;

pub(super) struct Listing<'a> {
    pub method: &'a Method,
    pub flow: &'a Flow,
    pub source: Option<&'a Source>,
    pub all: &'a [Visit],
    pub shown: &'a [&'a Visit],
}

impl Listing<'_> {
    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        let text: Vec<_> = self.source.iter().flat_map(|source| source.text.lines()).collect();
        let code = |line: u32| line.checked_sub(1).and_then(|index| text.get(index as usize)).copied().unwrap_or("");
        let rows: Vec<_> =
            self.numbers(code).into_iter().map(|line| (line, code(line).replace('\t', "    "))).collect();
        let indent = |text: &str| text.len() - text.trim_start_matches(' ').len();
        let margin = rows.iter().filter(|(_, it)| !it.trim().is_empty()).map(|(_, it)| indent(it)).min().unwrap_or(0);
        let cut = |text: &str| printable(text.get(margin..).unwrap_or("").trim_end()).into_owned();
        let (reached, notes) = (self.all.iter().map(|visit| visit.line).collect::<BTreeSet<_>>(), self.notes());
        let widths = rows.iter().filter(|(line, _)| notes.contains_key(line)).map(|(_, it)| cut(it).chars().count());
        let width = widths.filter(|width| *width <= WIDEST_CODE).max().unwrap_or(0);
        let digits = rows.last().map_or(1, |(line, _)| line.to_string().len());
        match self.source {
            Some(source) => out.row("", DIM, &source.origin)?,
            None => {
                out.row("", DIM, format_args!("{}: no source was found; --source names its directory", self.file()))?
            }
        }
        for (index, (line, text)) in rows.iter().enumerate() {
            if self.source.is_some() && index > 0 && rows[index - 1].0 + 1 < *line {
                out.hint(format_args!("{:>digits$}", "…"))?;
            }
            let (text, is_reached) = (cut(text), reached.contains(line));
            out.styled(DIM, format_args!("{line:>digits$} {} ", if is_reached { '>' } else { ' ' }))?;
            out.styled(if is_reached { PLAIN } else { DIM }, &text)?;
            let mut room = width.checked_sub(text.chars().count());
            for note in notes.get(line).into_iter().flatten() {
                match room.take() {
                    Some(room) => write!(out, "{:room$}", "")?,
                    None => write!(out, "\n{:1$}", "", digits + 3 + width)?,
                }
                out.styled(DIM, "  │ ")?;
                out.styled(if note.contains("threw") { THROWN } else { RESULT }, note)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn file(&self) -> &str {
        if self.method.source_file.is_empty() { &self.method.class } else { &self.method.source_file }
    }

    /// The lines to print, in order.
    fn numbers<'t>(&self, code: impl Fn(u32) -> &'t str) -> BTreeSet<u32> {
        let reached = self.all.iter().map(|visit| visit.line);
        if self.source.is_none() {
            return reached.collect();
        }
        let own: BTreeSet<_> = self.flow.instructions.iter().map(|it| it.line).filter(|line| *line != 0).collect();
        let between = own.iter().zip(own.iter().skip(1)).filter(|(from, to)| *to - *from <= LONGEST_BREAK + 1);
        let (first, declaration) = (own.first().copied().unwrap_or(0), format!(" {}(", self.method.name));
        let head = (first.saturating_sub(LONGEST_HEAD)..=first).rfind(|&line| code(line).contains(&declaration));
        let between = between.flat_map(|(from, to)| *from..*to);
        reached.chain(own.iter().copied()).chain(between).chain(head.unwrap_or(first)..first).collect()
    }

    fn notes(&self) -> BTreeMap<u32, Vec<String>> {
        let mut notes = BTreeMap::<_, Vec<_>>::new();
        for visit in self.shown.iter().filter(|visit| !visit.notes.is_empty()) {
            let numbers: Vec<_> = visit.iterations.iter().map(u32::to_string).collect();
            let pass = if numbers.is_empty() { String::new() } else { format!("#{} ", numbers.join(".")) };
            let origin = visit.inlined_from.as_ref().map(|it| format!(" (in {})", printable(it))).unwrap_or_default();
            let each = visit.notes.iter().map(|note| format!("{pass}{}{origin}", note.text));
            notes.entry(visit.line).or_default().extend(each);
        }
        notes
    }
}
