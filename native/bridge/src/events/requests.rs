//! The two sides of an HTTP request.

use super::Thread;
use crate::threads::Traceparent;

impl Thread<'_, '_> {
    /// Notes that the innermost call sends a request. Where that has no header, it returns the one to add, if any.
    pub fn send(&mut self, header: Option<&str>) -> Option<String> {
        (header.is_some() || self.context.catalog.options.propagate).then(|| self.begin_if_branch())?.then_some(())?;
        let traceparent = header.map_or_else(|| Some(self.new_traceparent()), Traceparent::parse)?.into_text();
        let added = header.is_none().then(|| traceparent.clone());
        self.emitter.request(traceparent, false);
        added
    }

    /// Notes that the recording, which has just begun, serves a request.
    pub fn serve(&mut self, traceparent: Traceparent) {
        self.emitter.request(traceparent.into_text(), true);
    }

    /// The requests of one recording share a trace: that of the request that it serves, or one of its own.
    fn new_traceparent(&self) -> Traceparent {
        let trace_id = match u128::from_be_bytes(self.state.lineage().trace_id) {
            0 => self.context.trace_seed ^ u128::from(self.emitter.recording.trunk().0),
            served => served,
        };
        Traceparent::in_trace(trace_id)
    }
}
