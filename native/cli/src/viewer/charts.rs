//! The questions of the flame graph and the timeline.

use std::time::{Duration, Instant};

use anyhow::Result;
use calltape_query::Answer;
use calltape_query::browse::Weight;
use calltape_query::browse::flames::Flames;
use calltape_query::browse::wall_clock::Periods;

use super::context::{Context, json};
use super::parameters::{Parameters, Scope};
use crate::input::quantities;

/// The wait doubles with each one, since the browser takes the processor from the scan to draw it.
const BEFORE_FIRST_DRAFT: Duration = Duration::from_millis(500);

pub fn flames(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (weight, Scope { tapes, filter, mut gaps }) = (parameters.choice("weight")?, parameters.scope(context)?);
    let mut periods = (weight == Weight::Wall).then(Periods::default);
    if let Some(periods) = &mut periods {
        for &tape in &tapes {
            periods.add(&*context.reader(tape)?, &filter)?;
        }
    }
    let mut flames = Flames::new(parameters.has("own"), periods.map(Periods::into_clock));
    let (started, mut next_draft) = (Instant::now(), BEFORE_FIRST_DRAFT);
    let mut draft = |so_far: &Flames| {
        if started.elapsed() > next_draft {
            context.publish_draft(so_far.picture(weight));
            next_draft = 2 * started.elapsed();
        }
    };
    for tape in tapes {
        gaps.merge(flames.add(&*context.reader(tape)?, &filter, &mut draft)?);
    }
    json(&Answer::of(flames.picture(weight), usize::MAX, gaps))
}

/// Of the tape that has the call `in`.
pub fn timeline(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let reader = context.reader(parameters.place(context, "in")?.0)?;
    let time_ns = |name| parameters.parsed(name, quantities::nanoseconds);
    let window = time_ns("from")?.zip(time_ns("to")?).map(|(from, to)| from..=to);
    json(&calltape_query::browse::timeline::timeline(&reader, window, parameters.has("own"))?)
}
