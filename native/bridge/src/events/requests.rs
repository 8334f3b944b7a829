//! The two sides of a request.

use std::sync::Arc;

use calltape_format::event::Code;
use calltape_values::Slot;

use super::Thread;
use crate::catalog::Sites;
use crate::read::Operand;
use crate::threads::{Exchange, Sequel, Traceparent};

impl<'a> Thread<'a, '_> {
    /// Notes that the innermost call sends a request. Where that has no header, it returns the one to add, if any.
    pub fn send(&mut self, header: Option<&str>) -> Option<String> {
        (header.is_some() || self.context.catalog.options.propagate).then(|| self.begin_if_branch())?.then_some(())?;
        let traceparent = header.map_or_else(|| Some(self.new_traceparent()), Traceparent::parse)?.into_text();
        let added = header.is_none().then(|| traceparent.clone());
        self.emitter.request(traceparent, false);
        added
    }

    /// Notes that the trunk, which has just begun, serves a request.
    pub fn serve(&mut self, exchange: Arc<Exchange>) {
        exchange.add_trunk(self.emitter.recording.id(), self.emitter.recorder);
        if let Some(traceparent) = exchange.traceparent.clone() {
            self.emitter.request(traceparent.into_text(), true);
        }
        self.state.linked().lineage.exchange = Some(exchange);
    }

    /// Begins a recording whose root stands for its request.
    pub fn enter_request(&mut self) -> bool {
        self.state.exchange().is_some() && self.begin(Sites::REQUEST) && self.enter_work(Sites::REQUEST)
    }

    /// The server has done all that it can for now.
    pub fn leave_request(&mut self, thrown: Operand<'a>) {
        let is_trunk =
            self.emitter.recording.depth() > 0 && self.emitter.recording.trunk() == self.emitter.recording.id();
        if self.emitter.recording.depth() > 0 {
            self.unwind_to(1, thrown.object().map(|_| thrown));
        }
        if let Some(exchange) = self.state.exchange().cloned()
            && let Some(link) = self.link_to_sequel()
        {
            exchange.leave_sequel(Sequel { hand_off: link.hand_off, budget: link.budget });
        }
        if !is_trunk {
            return self.end_branch();
        }
        let thrown = thrown.object().map(|_| thrown);
        if self.context.watch.is_on {
            self.judge_root(thrown, true);
        }
        let Thread { emitter, values, .. } = self;
        match thrown {
            Some(thrown) => emitter.exit(Code::THROW, |draft| values.record(draft, Slot::Object, thrown)),
            None => emitter.exit(Code::RETURN, |_| {}),
        }
    }

    /// The requests of one recording share a trace: that of the request that it serves, or one of its own.
    fn new_traceparent(&self) -> Traceparent {
        let own = || Traceparent::of_trace(self.context.trace_seed ^ u128::from(self.emitter.recording.trunk().0));
        self.state.exchange().and_then(|it| it.traceparent.as_ref()).map_or_else(own, Traceparent::child)
    }
}
