//! The questions under `api/`. They are private to the page, which always comes from the same binary.
//! `answer_types` says what each one sends.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::context::{Context, json};
use super::parameters::Parameters;
use super::refusals::not_found;
use super::workers::{Pace, Workers};
use super::{charts, list, reports, steps, trees};

type Question = fn(&Context, &Parameters) -> Result<Vec<u8>>;

pub async fn ask(workers: &Workers, route: &str, query: &str) -> Result<Vec<u8>> {
    let parameters = Parameters::parse(query)?;
    let progress = || parameters.required::<String>("of").map(|request| workers.progress(&request));
    let (pace, question): (Pace, Question) = match route {
        "progress" => return json(&progress()?.map(|it| it.read_chunks.load(Relaxed))),
        "draft" => return json(&progress()?.and_then(|it| it.draft.lock().take())),
        "tapes" => (Pace::Quick, |context, _| json(&context.shared.tapes.list()?)),
        "path" => (Pace::Quick, trees::path),
        "row" => (Pace::Quick, trees::row),
        "page" => (Pace::Quick, trees::page),
        "call" => (Pace::Quick, trees::call),
        "recordings" => (Pace::Slow, list::recordings),
        "listed-at" => (Pace::Slow, list::listed_at),
        "folded" => (Pace::Slow, trees::folded),
        "explain" => (Pace::Slow, trees::explain),
        "trail" => (Pace::Slow, trees::trail),
        "throws" => (Pace::Slow, trees::throws),
        "execution" => (Pace::Slow, trees::execution),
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
        "flames" => (Pace::Slow, charts::flames),
        "timeline" => (Pace::Slow, charts::timeline),
        "diff" => (Pace::Slow, reports::diff),
        _ => return Err(not_found(format!("there is no question {route}"))),
    };
    workers.run(pace, format!("{route}?{query}"), move |context| question(context, &parameters)).await
}
