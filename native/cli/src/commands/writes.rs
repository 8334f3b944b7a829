use anyhow::Result;
use calltape_query::MemberPattern;
use calltape_query::history::writes;

use crate::Finish;
use crate::input::TapeArguments;
use crate::output::Output;
use crate::selection::{FilterArguments, LimitArgument, Selection};

/// List the writes to a field: who set it, to what, and in which test
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape writes run.tape Cart.total
  calltape writes build/calltape 'Settings.*'")]
pub struct Writes {
    #[command(flatten)]
    tape: TapeArguments,

    /// The field, such as Cart.total or total, or a class for all its fields; with * and ?
    field: MemberPattern,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Writes {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let nothing = format!(
            "no write to {} was recorded; only the fields of own classes are, unless record-fields names others",
            self.field.text
        );
        Selection::of(&self.tape, &self.filter)?.answer(
            out,
            (&self.limit, "write", &nothing),
            |reader, filter, limit| writes(reader, filter, &self.field, limit),
            super::object::print,
        )
    }
}
