use anyhow::Result;
use calltape_options::MemberPattern;
use calltape_query::questions::writes::writes;

use crate::input::FirstTape;
use crate::input::selection::{FilterArguments, LimitArgument, Selection};
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// List the writes to a field: who set it, from what to what, when, and in which test
#[derive(clap::Args)]
#[command(override_usage = "calltape writes [OPTIONS] [TAPE]... <FIELD>")]
#[command(after_help = "\
Examples:
  calltape writes run.tape Cart.total
  calltape writes build/calltape 'Settings.*'")]
pub struct Writes {
    #[command(flatten)]
    tape: FirstTape,

    /// The field, such as Cart.total or total, or a class for all its fields; with * and ?
    #[arg(value_name = "FIELD")]
    field: Vec<String>,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Writes {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (tapes, field) = self.tape.with::<MemberPattern>(&self.field)?;
        Selection::of(&tapes, &self.filter)?.answer(
            out,
            (&self.limit, "write", &format!("no write to {} was recorded", field.text)),
            |_, reader, filter, limit| writes(reader, filter, &field, limit),
            super::object::print,
        )
    }
}
