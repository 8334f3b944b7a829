use std::io;

use anyhow::Result;
use calltape_query::Gaps;
use calltape_query::questions::sql::{Ending, Statement, Transaction, transactions};
use calltape_query::questions::statements::{StatementRow, Statements};
use calltape_query::text::{count, duration, on_one_line, plural, shortened};

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_answer, print_left_out};
use crate::terminal::Finish;
use crate::terminal::columns::{at_line, id_width};
use crate::terminal::output::{BOLD, DIM, Output, PLAIN, RESULT, THROWN, WARNING};

const SHOWN_EXECUTIONS: usize = 3;
const LONGEST_SQL: usize = 1000;

/// List JDBC statements with their bound values, grouped by transaction or by statement
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape sql run.tape
  calltape sql run.tape --by statement
  calltape sql run.tape --method Orders.place --min-duration 5ms")]
pub struct Sql {
    #[command(flatten)]
    tape: TapeArguments,

    /// Leave out the statements that have no own call around them, such as a pool's
    #[arg(long)]
    app: bool,

    /// What to group the executions by
    #[arg(long, default_value = "transaction", ignore_case = true)]
    by: By,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    #[value(alias = "transactions")]
    Transaction,
    #[value(alias = "statements")]
    Statement,
}

impl Sql {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let finish = match self.by {
            By::Statement => self.list_statements(out, &selection)?,
            By::Transaction => selection.answer_even_without_calls(
                out,
                (&self.limit, "transaction", ""),
                |_, reader, filter, limit| transactions(reader, filter, self.app, limit),
                |out, transactions| {
                    transactions
                        .iter()
                        .try_for_each(|&(it, left_out)| print(out, it).and_then(|()| print_left_out(out, 0, left_out)))
                },
            )?,
        };
        let Finish::NothingFound(_) = finish else { return Ok(finish) };
        selection.nothing_found(match (self.app, out.gaps.is_empty()) {
            (false, true) => "no JDBC statement was executed",
            (false, false) => "no JDBC statement was recorded",
            (true, true) => "own code executed no JDBC statement",
            (true, false) => "no JDBC statement of own code was recorded",
        })
    }

    fn list_statements(&self, out: &mut Output, selection: &Selection) -> Result<Finish> {
        let (mut statements, mut gaps) = (Statements::default(), Gaps::default());
        selection
            .each_tape(|_, reader, filter| statements.add(reader, filter, self.app).map(|more| gaps.merge(more)))?;
        let answer = statements.into_answer(self.limit.rows(selection.is_json), gaps);
        let finish = if answer.total == 0 { Finish::NothingFound(String::new()) } else { Finish::Done };
        print_answer(out, selection.is_json, answer, "statement", print_by_statement)?;
        Ok(finish)
    }
}

fn print_by_statement(out: &mut Output, rows: &[StatementRow]) -> io::Result<()> {
    let width = id_width(rows.iter().map(|row| &row.first.id));
    for StatementRow { sql, count: times, failures, total_ns, callers, first } in rows {
        let lead = format!("{:<width$}  {:>6}  {} × ", first.id, duration(*total_ns), count(*times));
        out.row(lead, PLAIN, shortened(&on_one_line(sql), LONGEST_SQL))?;
        let indent = " ".repeat(width + 12);
        if !first.values.is_empty() {
            out.row(
                format_args!("{indent}first with "),
                RESULT,
                shortened(&format!("[{}]", first.values.join(", ")), LONGEST_SQL),
            )?;
        }
        if *failures > 0 {
            out.row(&indent, THROWN, format_args!("{} failed", count(*failures)))?;
        }
        if !callers.is_empty() {
            out.row(format_args!("{indent}from "), PLAIN, callers.join(", "))?;
        }
    }
    Ok(())
}

fn print(out: &mut Output, transaction: &Transaction) -> io::Result<()> {
    let end = transaction.end.as_deref().unwrap_or_default();
    let (style, outcome) = match transaction.outcome {
        Ending::Committed => (BOLD, format!("Transaction committed at {end}")),
        Ending::RolledBack => (THROWN, format!("Transaction rolled back at {end}")),
        Ending::CommitFailed => (THROWN, format!("Transaction failed to commit at {end}")),
        Ending::Open => (THROWN, "Transaction with no end on the tape".to_owned()),
        Ending::Unknown => (WARNING, "Outcome unknown".to_owned()),
        Ending::None => (BOLD, "No transaction seen".to_owned()),
    };
    let place = transaction
        .test
        .as_ref()
        .map_or_else(|| format!("on thread {}", transaction.thread), |test| format!("in {test}"));
    out.row("", style, format_args!("{outcome}, {place}"))?;
    if let Some(note) = transaction.note {
        let lead = transaction.end.as_ref().map(|end| format!("at {end}: ")).unwrap_or_default();
        out.row(format_args!("  {lead}"), WARNING, note)?;
    }
    let width = id_width(transaction.statements.iter().flat_map(|it| &it.executions).map(|it| &it.id));
    transaction.statements.iter().try_for_each(|statement| print_statement(out, statement, width))?;
    if transaction.more_executions > 0 {
        out.hint(format_args!("  … {} of other statements", plural(transaction.more_executions, "execution")))?;
    }
    Ok(())
}

fn print_statement(out: &mut Output, statement: &Statement, width: usize) -> io::Result<()> {
    let sql = on_one_line(&statement.sql);
    let times = if statement.count > 1 { format!("{} × ", count(statement.count)) } else { String::new() };
    out.styled(DIM, format_args!("  {:<width$}  {:>6}  ", statement.executions[0].id, duration(statement.total_ns)))?;
    out.row(times, PLAIN, shortened(&sql, LONGEST_SQL))?;
    let indent = " ".repeat(width + 14);
    for (index, executed) in statement.executions.iter().enumerate() {
        let values = format!("[{}]", executed.values.join(", "));
        if !executed.values.is_empty() && (index < SHOWN_EXECUTIONS || executed.thrown.is_some()) {
            let batch = if executed.batch > 1 {
                format!(", the last of a batch of {}", count(executed.batch))
            } else {
                String::new()
            };
            let undone = if executed.undone && statement.undone < statement.count { ", undone" } else { "" };
            out.row(format_args!("{indent}with "), RESULT, shortened(&values, LONGEST_SQL) + &*batch + undone)?;
        }
        executed
            .thrown
            .iter()
            .try_for_each(|thrown| out.row(format_args!("{indent}{} threw ", executed.id), THROWN, thrown))?;
    }
    if statement.undone > 0 {
        let share = if statement.count > 1 {
            format!("{} of {} ", count(statement.undone), count(statement.count))
        } else {
            String::new()
        };
        out.row(&indent, THROWN, format_args!("{share}undone by a rollback to a savepoint"))?;
    }
    let first = &statement.executions[0];
    let Some((id, name)) = first.caller_id.as_ref().zip(statement.caller.as_ref()) else { return Ok(()) };
    out.row(format_args!("{indent}from {id} "), PLAIN, format_args!("{name}{}", at_line(first.caller_line)))
}
