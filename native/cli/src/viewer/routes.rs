//! The questions under `api/`. They are private to the page, which always comes from the same binary.
//! `answer_types` says what each one sends.

use anyhow::Result;

use super::context::{Context, json};
use super::parameters::Parameters;
use super::refusals::not_found;
use super::workers::{Pace, Workers};
use super::{reports, steps, trees};

type Question = fn(&Context, &Parameters) -> Result<Vec<u8>>;

pub async fn ask(workers: &Workers, route: &str, query: &str) -> Result<Vec<u8>> {
    let parameters = Parameters::parse(query)?;
    let (pace, question): (Pace, Question) = match route {
        "progress" => return json(&workers.progress(&parameters.required::<String>("of")?)),
        "tapes" => (Pace::Quick, |context, _| json(&context.shared.tapes.list())),
        "path" => (Pace::Quick, trees::path),
        "row" => (Pace::Quick, trees::row),
        "page" => (Pace::Quick, trees::page),
        "call" => (Pace::Quick, trees::call),
        "recordings" => (Pace::Slow, trees::recordings),
        "listed-at" => (Pace::Slow, trees::listed_at),
        "folded" => (Pace::Slow, trees::folded),
        "explain" => (Pace::Slow, trees::explain),
        "trail" => (Pace::Slow, trees::trail),
        "source" => (Pace::Source, trees::source),
        "lines" => (Pace::Slow, steps::lines),
        "caller" => (Pace::Slow, steps::caller),
        "why" => (Pace::Slow, steps::why),
        "find" => (Pace::Slow, reports::find),
        "object" => (Pace::Slow, reports::object),
        "summary" => (Pace::Slow, reports::summary),
        "exceptions" => (Pace::Slow, reports::exceptions),
        "sql" => (Pace::Slow, reports::sql),
        "stats" => (Pace::Slow, reports::stats),
        "flames" => (Pace::Slow, reports::flames),
        "timeline" => (Pace::Slow, reports::timeline),
        "diff" => (Pace::Slow, reports::diff),
        _ => return Err(not_found(format!("there is no question {route}"))),
    };
    workers.run(pace, format!("{route}?{query}"), move |context| question(context, &parameters)).await
}
