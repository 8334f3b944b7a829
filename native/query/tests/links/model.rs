//! A program that hands work off and suspends, as a plain tree, and the tapes that it may leave.

use std::collections::VecDeque;

use calltape_format::definition::Method;
use calltape_format::event::{Code, HandOffKind};
use calltape_format::testing::TapeBuilder;
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, RecordingId, Tape};
use calltape_query::Reader;
use proptest::prelude::*;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Enter,
    /// From a call, or from a task once that has none open.
    Leave,
    HandOff,
    /// Of work that records nothing.
    IdleHandOff,
    Suspend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    pub id: CallId,
    pub parent: Option<CallId>,
    pub calls: u64,
    pub thread: String,
}

type Event = (Code, u32, u64, Vec<Value>);

#[derive(Default)]
struct Open {
    recording: u64,
    entered: u64,
    depth: usize,
    thread: String,
}

#[derive(Default)]
pub struct Model {
    /// In the order of a tree's rows.
    pub calls: Vec<Expected>,
    /// By recording, from 1.
    events: Vec<VecDeque<Event>>,
    recordings: Vec<Open>,
    /// Indices of the open calls, through all links.
    path: Vec<usize>,
    time_ns: u64,
}

pub fn long(number: u64) -> Value {
    Value::Scalar(Scalar::Long(number as i64))
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        5 => Just(Step::Enter),
        6 => Just(Step::Leave),
        3 => Just(Step::HandOff),
        1 => Just(Step::IdleHandOff),
        1 => Just(Step::Suspend),
    ];
    proptest::collection::vec(step, 0..120)
}

/// Each turn picks a recording, writes so many of its events, and may end the chunk.
pub fn schedule() -> impl Strategy<Value = Vec<(usize, usize, bool)>> {
    proptest::collection::vec((0..64usize, 1..8usize, proptest::bool::weighted(0.3)), 1..40)
}

impl Model {
    pub fn of(steps: &[Step]) -> Self {
        let mut model = Model::default();
        model.begin(&[]);
        model.take(Step::Enter);
        for &step in steps {
            let is_in_root = model.recordings.len() == 1 && model.path.len() == 1;
            model.take(if is_in_root && matches!(step, Step::Leave) { Step::Enter } else { step });
        }
        while !model.path.is_empty() {
            model.take(Step::Leave);
        }
        model
    }

    fn current(&mut self) -> &mut Open {
        self.recordings.last_mut().unwrap()
    }

    fn event(&mut self, code: Code, subject: u32, values: Vec<Value>) {
        self.time_ns += 10;
        let recording = self.current().recording;
        self.events[recording as usize - 1].push_back((code, subject, self.time_ns, values));
    }

    fn move_to_new_thread(&mut self, code: Code, more: &[Value]) {
        let thread = format!("t{}", self.time_ns / 10 % 3);
        self.event(code, 0, [&[long(1), Value::Text(thread.as_str().into())], more].concat());
        self.current().thread = thread;
    }

    fn begin(&mut self, link: &[Value]) {
        self.events.push(VecDeque::new());
        self.recordings.push(Open { recording: self.events.len() as u64, ..Open::default() });
        self.move_to_new_thread(Code::BEGIN, link);
    }

    fn take(&mut self, step: Step) {
        let (parent, next) = (self.current().recording, self.events.len() as u64 + 1);
        let link = [long(parent), long(self.events[parent as usize - 1].len() as u64)];
        match step {
            Step::Enter => {
                self.event(Code::ENTER, 1, vec![long(self.calls.len() as u64)]);
                let open = self.current();
                (open.entered, open.depth) = (open.entered + 1, open.depth + 1);
                let (id, thread) =
                    (CallId { recording: RecordingId(parent), number: open.entered }, open.thread.clone());
                let parent = self.path.last().map(|&index| self.calls[index].id);
                self.path.push(self.calls.len());
                self.calls.push(Expected { id, parent, calls: 0, thread });
                self.path.iter().for_each(|&index| self.calls[index].calls += 1);
            }
            Step::Leave => {
                self.event(Code::RETURN, 0, Vec::new());
                match self.current().depth.checked_sub(1) {
                    Some(depth) => (self.current().depth, _) = (depth, self.path.pop()),
                    None => _ = self.recordings.pop(),
                }
            }
            Step::HandOff => {
                self.event(Code::HAND_OFF, HandOffKind::Task as u32, vec![long(next)]);
                self.begin(&link);
                self.event(Code::ENTER, 2, Vec::new());
                self.current().entered = 1;
            }
            Step::IdleHandOff => {
                self.event(Code::HAND_OFF, HandOffKind::Task as u32, vec![long(next)]);
                self.events.push(VecDeque::new());
            }
            Step::Suspend => {
                self.event(Code::SUSPEND, 0, Vec::new());
                self.move_to_new_thread(Code::RESUME, &[]);
            }
        }
    }

    pub fn written(&self, schedule: &[(usize, usize, bool)]) -> Reader {
        let mut builder = TapeBuilder::default();
        builder.define(Method {
            id: 1,
            class: "app.Job".into(),
            name: "run".into(),
            is_static: true,
            is_suspend: true,
            ..Method::default()
        });
        (2..=self.events.len() as u64).for_each(|branch| _ = builder.branch(branch, 1));
        let mut left: Vec<_> = (1..).zip(self.events.clone()).collect();
        for &(pick, count, ends_chunk) in schedule.iter().cycle() {
            left.retain(|(_, events)| !events.is_empty());
            let Some(pick) = pick.checked_rem(left.len()) else { break };
            let (recording, events) = &mut left[pick];
            for (code, subject, time_ns, values) in events.drain(..count.min(events.len())) {
                builder.event(*recording, code, subject, time_ns, &values);
            }
            if ends_chunk {
                builder.flush();
            }
        }
        Reader::new(Tape::from_bytes(builder.close()).unwrap())
    }
}
