//! The questions under `api/`. They are private to the page, which always comes from the same binary.

use std::io;

use anyhow::Result;
use hyper::StatusCode;
use serde::Serialize;

use super::parameters::{Parameters, not_found};
use super::workers::{Desk, Pace, Workers};
use super::{reports, trees};

type Question = fn(&Desk, &Parameters) -> Result<Vec<u8>>;

pub async fn ask(workers: &Workers, route: &str, query: &str) -> Result<Vec<u8>> {
    let parameters = Parameters::parse(query)?;
    let (pace, question): (Pace, Question) = match route {
        "progress" => return json(&workers.progress(&parameters.required::<String>("of")?)),
        "tapes" => (Pace::Quick, |desk, _| json(&desk.shared.library.catalogue())),
        "path" => (Pace::Quick, trees::path),
        "row" => (Pace::Quick, trees::row),
        "page" => (Pace::Quick, trees::page),
        "call" => (Pace::Quick, trees::call),
        "recordings" => (Pace::Slow, trees::recordings),
        "listed-at" => (Pace::Slow, trees::listed_at),
        "folded" => (Pace::Slow, trees::folded),
        "trail" => (Pace::Slow, trees::trail),
        "source" => (Pace::Source, trees::source),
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
    workers.run(pace, format!("{route}?{query}"), move |desk| question(desk, &parameters)).await
}

pub fn status_of(error: &anyhow::Error) -> StatusCode {
    match error.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(io::ErrorKind::InvalidInput) => StatusCode::BAD_REQUEST,
        Some(io::ErrorKind::NotFound) => StatusCode::NOT_FOUND,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub fn json(answer: &impl Serialize) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec(answer)?)
}
