//! The request that a recording served, as JSON has it.

use calltape_format::definition::Served;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[ts(rename = "ServedRequest")]
pub struct RequestJson<'a> {
    method: &'a str,
    path: &'a str,
    /// Nothing if no answer was seen.
    status: Option<u32>,
    #[serde(skip_serializing_if = "str::is_empty")]
    #[ts(as = "Option<_>", optional)]
    grpc_status: &'a str,
    answered_after_ns: Option<u64>,
}

impl<'a> RequestJson<'a> {
    pub fn of(served: &'a Served) -> Self {
        let (Served { method, path, grpc_status, .. }, status) = (served, Some(served.status).filter(|&it| it > 0));
        RequestJson { method, path, status, grpc_status, answered_after_ns: status.map(|_| served.answered_after_ns) }
    }
}
