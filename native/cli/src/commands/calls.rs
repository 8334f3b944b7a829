use std::path::PathBuf;

use anyhow::{Result, bail};
use calltape_format::{CallId, RecordingId};
use calltape_options::{Matcher, Syntax};
use calltape_query::choice::Choice;
use calltape_query::json::CallJson;
use calltape_query::render::excerpt;
use serde_json::json;

use crate::Finish;
use crate::input::Tapes;
use crate::output::Output;

/// What the Java library asks: a line of JSON for each call, and a last one with their count and the gaps
#[derive(clap::Args)]
pub struct Calls {
    #[arg(value_name = "TAPE")]
    path: PathBuf,

    /// Only the calls under this one
    #[arg(long, value_name = "ID")]
    call: Option<CallId>,

    /// Only down to this many levels
    #[arg(long, value_name = "N")]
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

    /// Print this many calls, and only count the others
    #[arg(long, value_name = "N")]
    limit: Option<u64>,

    /// Work that has not ended was handed off after so many events of a recording
    #[arg(long, value_name = "RECORDING.EVENTS", value_delimiter = ',')]
    open: Vec<CallId>,
}

impl Calls {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (to, under) = match (parse(&self.to), parse(&self.under)) {
            (Ok(to), Ok(under)) => (to, under),
            (Err(reason), _) | (_, Err(reason)) => {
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
        let tapes = Tapes::at(&self.path)?;
        let (false, Some(reader)) = (tapes.are_several, tapes.open().next().transpose()?) else {
            bail!("{tapes} has several tapes; name one");
        };
        if let Some(Err(missing)) = top.map(|id| tapes.find_call(&reader, id)).transpose()? {
            bail!(missing);
        }
        let mut room = self.limit.unwrap_or(u64::MAX);
        let tally = choice.each(&reader, |call, parent| {
            let Some(left) = room.checked_sub(1) else { return Ok(()) };
            room = left;
            out.json(&CallJson::of(&reader, call, parent)?)
        })?;
        out.json(&tally)?;
        Ok(Finish::Done)
    }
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
