//! The errors that are the page's doing, and their HTTP status.

use std::io::{Error, ErrorKind};

use hyper::StatusCode;

pub fn bad_request(reason: impl Into<String>) -> anyhow::Error {
    Error::new(ErrorKind::InvalidInput, reason.into()).into()
}

pub fn not_found(reason: impl Into<String>) -> anyhow::Error {
    Error::new(ErrorKind::NotFound, reason.into()).into()
}

pub fn status_of(error: &anyhow::Error) -> StatusCode {
    match error.downcast_ref::<Error>().map(Error::kind) {
        Some(ErrorKind::InvalidInput) => StatusCode::BAD_REQUEST,
        Some(ErrorKind::NotFound) => StatusCode::NOT_FOUND,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
