//! Spans: calls that stand for a test or a labelled block. No method is behind one, so it is entered and left on request.

use calltape_format::MethodId;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::event::Code;
use calltape_values::Slot;

use super::Thread;
use crate::catalog::{MAX_FRAMES, Sites};
use crate::read::{Operand, ThreadName};
use crate::threads::Enclosure;

pub fn method_for(kind: SpanKind) -> MethodId {
    if kind == SpanKind::Block { Sites::BLOCK } else { Sites::TEST }
}

impl<'a> Thread<'a, '_> {
    /// Returns the span's recording and call, or zeros if it has none yet.
    pub fn begin_span(&mut self, span: Span) -> [u64; 2] {
        if span.kind() == SpanKind::Block {
            self.context.links.running.keep_from_now();
            self.context.tests.note_block();
        } else {
            self.state.leave_trunk(method_for(span.kind()));
            self.end_failed_constructor();
        }
        let depth = self.emitter.recording.depth();
        // What has run in the open container becomes the set-up of a test or container within it.
        let has_set_up = span.kind() != SpanKind::Block && depth == 1 && self.open_container().is_some();
        if span.kind() == SpanKind::Container && !has_set_up {
            self.state.waiting_container = (depth == 0).then(|| Box::new(span));
            return [0; 2];
        }
        let id = if has_set_up {
            self.state.enclosures.clear();
            self.label(span)
        } else {
            self.enter_span(span)
        };
        id.unwrap_or_default()
    }

    /// A test's recording takes the place of a container's that has not begun. A block goes inside that.
    pub fn enter_span(&mut self, span: Span) -> Option<[u64; 2]> {
        let method = method_for(span.kind());
        self.state.waiting_container.take_if(|_| span.kind() == SpanKind::Test);
        (self.emitter.recording.depth() > 0 || self.begin(method)).then_some(())?;
        self.define(method);
        self.emitter.enter(method, |_| {}).then(|| self.label(span))?
    }

    /// Labels the innermost open call. That is the root, or has only just been entered.
    fn label(&mut self, mut span: Span) -> Option<[u64; 2]> {
        let recording = &self.emitter.recording;
        (span.recording, span.call) = (recording.id().0, if recording.depth() == 1 { 1 } else { recording.calls() });
        span.branch_of = if recording.trunk() == recording.id() { 0 } else { recording.trunk().0 };
        self.emitter.label(span.clone());
        if span.kind() != SpanKind::Block {
            self.context.tests.begin(span.clone());
        }
        self.begin_budget_of(&span);
        let id = [span.recording, span.call];
        self.state.enclosures.push((self.emitter.recording.depth(), Enclosure::Span(Box::new(span))));
        Some(id)
    }

    /// The framework has caught what a superclass's constructor threw, unless a constructor is running the framework.
    fn end_failed_constructor(&mut self) {
        if self.state.enclosures.iter().any(|(_, enclosure)| matches!(enclosure, Enclosure::Constructor))
            && let Some(frames) = self.context.catalog.inspector.stack(self.env(), MAX_FRAMES, |_| false)
            && frames.iter().all(|frame| frame.method != "<init>" || frame.class.starts_with("dev.calltape."))
        {
            self.unwind_to(1, None);
        }
    }

    fn open_container(&self) -> Option<&Span> {
        match self.state.enclosures.first()? {
            (_, Enclosure::Span(span)) if span.kind() == SpanKind::Container => Some(span),
            _ => None,
        }
    }

    /// Zeros stand for the container, which stays open while a test or block within it is.
    pub fn end_span(&mut self, id: [u64; 2], outcome: SpanOutcome, thrown: Operand<'a>) -> Option<()> {
        if id == [0; 2] {
            self.end_failed_constructor();
        }
        if let Some(container) = self.state.waiting_container.take().filter(|_| outcome == SpanOutcome::Failed) {
            self.enter_span(*container);
        }
        let id = match self.open_container() {
            Some(container) if id == [0; 2] && self.emitter.recording.depth() == 1 => {
                [container.recording, container.call]
            }
            _ => id,
        };
        let is_it =
            |enclosure: &Enclosure| matches!(enclosure, Enclosure::Span(span) if [span.recording, span.call] == id);
        let index = self.state.enclosures.iter().position(|(_, enclosure)| is_it(enclosure))?;
        let (depth, Enclosure::Span(mut span)) = self.state.enclosures.drain(index..).next()? else { return None };

        if span.kind() == SpanKind::Block {
            span.set_outcome(outcome);
            self.emitter.label(*span);
        } else {
            self.context.tests.conclude(span.call_id(), outcome);
        }
        self.unwind_to(depth, None);
        let Thread { emitter, values, .. } = self;
        match thrown.object() {
            Some(_) => emitter.exit(Code::THROW, |draft| values.record(draft, Slot::Object, thrown)),
            None => emitter.exit(Code::RETURN, |_| {}),
        }
        Some(())
    }

    /// A listener has brought the recording to this thread, and will bring it wherever else its framework goes on.
    pub fn roam(&mut self, thread: ThreadName) {
        let last = self.state.linked().roams_on.replace(thread.id);
        if self.emitter.recording.depth() == 0 {
            self.state.await_on(thread);
        } else if last.is_some_and(|last| last != thread.id) {
            self.emitter.mark(Code::SUSPEND, 0, |_| {});
            self.emitter.mark(Code::RESUME, 0, |draft| thread.draft(draft));
        }
    }

    pub fn end_jvm(&mut self) {
        if let Some(container) = self.state.waiting_container.take() {
            self.enter_span(*container);
        }
        if self.begin_if_branch() {
            self.context.tests.blame_for_exit(self.emitter.recording.trunk());
        }
    }
}
