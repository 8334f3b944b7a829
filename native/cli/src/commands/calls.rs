use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail};
use calltape_format::{CallId, RecordingId};
use calltape_options::{Matcher, MemberPattern, Syntax};
use calltape_query::questions::choice::{Choice, Moment, SqlText, statements, writes};
use calltape_query::render::json::CallJson;
use calltape_query::text::{excerpt, last_parts};
use serde::Serialize;
use serde_json::json;

use crate::input::tapes::find_call;
use crate::input::{quantities, tapes};
use crate::terminal::Finish;
use crate::terminal::output::Output;

/// How alike two texts must be for one to be a near miss of the other, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.4;

/// What the Java library asks: a line of JSON for each call, statement or write, and a last one with their count and the gaps
#[derive(clap::Args)]
pub struct Calls {
    #[arg(value_name = "TAPE")]
    path: PathBuf,

    /// Only the calls under this one
    #[arg(long, value_name = "ID")]
    call: Option<CallId>,

    /// Only down to this many levels
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    depth: Option<usize>,

    /// Only the calls of these methods, written as for the option methods
    #[arg(long, value_name = "METHODS")]
    to: Vec<String>,

    /// Only the calls under a call of these methods
    #[arg(long, value_name = "METHODS")]
    under: Vec<String>,

    /// Only the calls that threw
    #[arg(long)]
    threw: bool,

    /// Only the calls of own classes
    #[arg(long)]
    own: bool,

    /// Only the calls that stand for tests
    #[arg(long)]
    tests: bool,

    /// Executions of SQL, in place of calls
    #[arg(long)]
    sql: bool,

    /// Only those of this text
    #[arg(long, value_name = "SQL", requires = "sql")]
    text: Vec<String>,

    /// Only those with this in their text
    #[arg(long, value_name = "SQL", requires = "sql")]
    containing: Vec<String>,

    /// The writes to this field, in place of calls
    #[arg(long, value_name = "FIELD", conflicts_with = "sql")]
    writes: Option<String>,

    /// Print only the one whose method, text or field is most like this
    #[arg(long, value_name = "TEXT")]
    nearest: Option<String>,

    /// Print this many, and only count the others
    #[arg(long, value_name = "N", value_parser = quantities::count)]
    limit: Option<u64>,

    /// Work that has not ended was handed off after so many events of a recording
    #[arg(long, value_name = "RECORDING.EVENTS", value_delimiter = ',')]
    open: Vec<CallId>,
}

#[derive(Serialize)]
struct ChosenCall<'a> {
    #[serde(flatten)]
    call: CallJson<'a>,
    moment: Moment,
}

struct Printer<'a> {
    out: &'a mut Output,
    room: u64,
    /// With `--nearest`.
    wanted: Option<String>,
    likenesses: HashMap<String, f64>,
    nearest: Option<(f64, serde_json::Value)>,
}

impl Printer<'_> {
    fn offer<T: Serialize>(
        &mut self,
        name: impl FnOnce() -> String,
        row: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<()> {
        let Some(wanted) = &self.wanted else {
            let Some(left) = self.room.checked_sub(1) else { return Ok(()) };
            self.room = left;
            return self.out.json(&row()?);
        };
        if self.likenesses.len() == 1 << 12 {
            self.likenesses.clear();
        }
        let likeness = *self.likenesses.entry(name()).or_insert_with_key(|name| likeness(wanted, name));
        if likeness > self.nearest.as_ref().map_or(LEAST_LIKENESS, |(best, _)| *best) {
            self.nearest = Some((likeness, serde_json::to_value(row()?)?));
        }
        Ok(())
    }
}

/// A name is compared in as many of its last dotted parts as were typed.
fn likeness(typed: &str, name: &str) -> f64 {
    let [typed, name] = [typed, name].map(|text| text.to_lowercase().replace(['$', '#'], "."));
    strsim::sorensen_dice(&typed, &name).max(strsim::sorensen_dice(&typed, last_parts(&name, &typed)))
}

impl Calls {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let field = self.writes.as_deref().map(parse_field).transpose();
        let (to, under, field) = match (parse(&self.to), parse(&self.under), field) {
            (Ok(to), Ok(under), Ok(field)) => (to, under, field),
            (Err(reason), ..) | (_, Err(reason), _) | (.., Err(reason)) => {
                out.json(&json!({ "refused": reason }))?;
                return Ok(Finish::Done);
            }
        };
        if under.len() > Choice::MAX_UNDER {
            bail!("--under may be given {} times at most", Choice::MAX_UNDER);
        }
        let Calls { call: top, depth, threw, own, tests, .. } = self;
        let open_hand_offs: Vec<(RecordingId, u64)> = self.open.iter().map(|it| (it.recording, it.number)).collect();
        let choice = Choice { top, depth, to, under, threw, own, tests, open_hand_offs };
        let tapes = tapes::at(&self.path)?;
        let (false, Some(reader)) = (tapes.files().len() > 1, tapes.open().next().transpose()?) else {
            bail!("{tapes} has several tapes; name one");
        };
        if let Some(Err(missing)) = top.map(|id| find_call(&tapes, &reader, id)).transpose()? {
            bail!(missing);
        }
        let (room, wanted) = (self.limit.unwrap_or(u64::MAX), self.nearest);
        let mut printer = Printer { out, room, wanted, likenesses: HashMap::new(), nearest: None };
        let tally = if let Some(field) = field {
            writes(&reader, &choice, &field, |it| {
                printer.offer(|| format!("{}.{}", it.write.class, it.write.field), || Ok(&it))
            })?
        } else if self.sql {
            let whole = self.text.iter().map(|text| SqlText::new(text, true));
            let texts: Vec<_> = whole.chain(self.containing.iter().map(|part| SqlText::new(part, false))).collect();
            statements(&reader, &choice, &texts, |it| printer.offer(|| it.sql.unwrap_or_default().into(), || Ok(&it)))?
        } else {
            choice.each(&reader, |call, parent| {
                let name = || {
                    let method = call.method(reader.definitions());
                    format!("{}.{}", method.class, method.name)
                };
                let moment = || Moment::of_entry(call);
                printer.offer(name, || Ok(ChosenCall { call: CallJson::of(&reader, call, parent)?, moment: moment() }))
            })?
        };
        printer.nearest.into_iter().try_for_each(|(_, row)| out.json(&row))?;
        out.json(&tally)?;
        Ok(Finish::Done)
    }
}

fn parse_field(field: &str) -> Result<MemberPattern, String> {
    field.parse().map_err(|reason| format!("\"{}\" is not a field such as Cart.total: {reason}", excerpt(field)))
}

fn parse(lists: &[String]) -> Result<Vec<Matcher>, String> {
    let parse = |list: &String| {
        let matcher = Matcher::parse(list, Syntax::Methods);
        let matcher = matcher.and_then(|it| if it.is_empty() { Err("it has no name".to_owned()) } else { Ok(it) });
        matcher.map_err(|reason| {
            format!("\"{}\" is not a list of patterns such as Cart.add or com.acme.**.get*: {reason}", excerpt(list))
        })
    };
    lists.iter().map(parse).collect()
}
