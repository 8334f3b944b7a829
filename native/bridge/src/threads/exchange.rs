//! A request and its answer. The recordings that serve it may end before the answer is given, on any thread.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use calltape_format::RecordingId;
use calltape_format::definition::Served;
use calltape_recorder::{HandOff, Recorder};
use parking_lot::Mutex;

use super::queues::Dealings;
use super::{Ticket, Traceparent};
use crate::policy::{Answer, Budget, Ending};

/// Of the recordings that wait for an answer. A stream may stay open for days, with one for each message.
const MAX_WAITING: usize = 1000;

pub struct Exchange {
    began: Instant,
    pub traceparent: Option<Traceparent>,
    /// A recorded call serves it by itself, as over a transport within the JVM, so its work stays in that call's tree.
    pub is_callers: bool,
    /// Of its entry under Vert.x's context. A pool that the request has made may go on using that for others.
    pub until_answer: OnceLock<Ticket>,
    pub queues: Mutex<Dealings>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Nothing for a request that `sample` or the like has passed over.
    label: Option<Served>,
    answer: Option<Answer>,
    /// Until the answer: the trunks that serve it, and those of them that have ended.
    trunks: Vec<RecordingId>,
    endings: Vec<Ending>,
    sequel: Option<Sequel>,
}

/// For the next time that the server works on the request.
pub struct Sequel {
    pub hand_off: HandOff,
    pub budget: Option<Arc<Budget>>,
}

impl Exchange {
    pub fn new(label: Served, traceparent: Option<Traceparent>) -> Self {
        Exchange {
            traceparent,
            state: State { label: Some(label), ..State::default() }.into(),
            ..Self::passed_over(false)
        }
    }

    pub fn passed_over(is_callers: bool) -> Self {
        let (traceparent, until_answer, queues, state) = Default::default();
        Exchange { began: Instant::now(), traceparent, is_callers, until_answer, queues, state }
    }

    pub fn is_passed_over(&self) -> bool {
        self.state.lock().label.is_none()
    }

    pub fn is_answered(&self) -> bool {
        self.state.lock().answer.is_some()
    }

    pub fn add_trunk(&self, trunk: RecordingId, recorder: &Recorder) {
        let state = &mut *self.state.lock();
        if let Some(label) = &mut state.label {
            label.first_recording = Some(label.first_recording).filter(|&first| first != 0).unwrap_or(trunk.0);
            recorder.define(Served { recording: trunk.0, ..label.clone() });
        }
        state.trunks.extend((state.answer.is_none() && state.trunks.len() < MAX_WAITING).then_some(trunk));
    }

    /// Gives the ending back, with any answer, unless it has to wait for that.
    pub fn end(&self, ending: Ending) -> Option<(Ending, Option<Answer>)> {
        let mut state = self.state.lock();
        if state.answer.is_some() || state.endings.len() >= MAX_WAITING {
            return Some((ending, state.answer));
        }
        state.endings.push(ending);
        None
    }

    /// Only the first counts. It returns the endings that have waited.
    pub fn answer(&self, status: u32, grpc_status: String, recorder: &Recorder) -> Vec<(Ending, Answer)> {
        let (state, took) = (&mut *self.state.lock(), self.began.elapsed());
        let Some(label) = state.label.as_mut().filter(|_| state.answer.is_none()) else { return Vec::new() };
        (label.status, label.grpc_status, label.answered_after_ns) = (status, grpc_status, took.as_nanos() as u64);
        for trunk in std::mem::take(&mut state.trunks) {
            recorder.define(Served { recording: trunk.0, ..label.clone() });
        }
        let answer = Answer { status, took };
        state.answer = Some(answer);
        std::mem::take(&mut state.endings).into_iter().map(|ending| (ending, answer)).collect()
    }

    pub fn leave_sequel(&self, sequel: Sequel) {
        self.state.lock().sequel = Some(sequel);
    }

    pub fn take_sequel(&self) -> Option<Sequel> {
        self.state.lock().sequel.take()
    }
}
