use anyhow::Result;
use calltape_query::MemberPattern;
use calltape_query::history::{Absence, absence, writes};

use crate::Finish;
use crate::input::FirstTape;
use crate::output::Output;
use crate::selection::{FilterArguments, LimitArgument, Selection};

/// List the writes to a field: who set it, to what, and in which test
#[derive(clap::Args)]
#[command(override_usage = "calltape writes [OPTIONS] <TAPE>... <FIELD>")]
#[command(after_help = "\
Examples:
  calltape writes run.tape Cart.total
  calltape writes build/calltape 'Settings.*'")]
pub struct Writes {
    #[command(flatten)]
    tape: FirstTape,

    /// The field, such as Cart.total or total, or a class for all its fields; with * and ?
    #[arg(value_name = "FIELD", required = true)]
    field: Vec<String>,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Writes {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (tapes, field) = self.tape.with::<MemberPattern>(&self.field)?;
        let (selection, mut reason) = (Selection::of(&tapes, &self.filter)?, Absence::NotCovered);
        let ask = |_: &_, reader: &_, filter: &_, limit| {
            let rows = writes(reader, filter, &field, limit)?;
            if rows.total == 0 {
                reason = absence(reader, &field).min(std::mem::replace(&mut reason, Absence::NotCovered));
            }
            Ok(rows)
        };
        let finish = selection.answer_even_without_calls(out, (&self.limit, "write", ""), ask, super::object::print)?;
        let Finish::NothingFound(_) = finish else { return Ok(finish) };
        let explanation = match reason {
            Absence::NeverWritten => String::new(),
            Absence::Misspelt(_, name) => format!("; did you mean {name}?"),
            Absence::NoSuchField => "; the tape knows no such field of that class".to_owned(),
            Absence::NotCovered => "; only the fields of own classes are, unless record-fields names others".to_owned(),
        };
        selection.nothing_found(&format!("no write to {} was recorded{explanation}", field.text))
    }
}
