//! Decides whether a call starts a recording.

use std::cell::Cell;

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_format::{MethodId, StackId};

use crate::capture::{Capture, POSITIONS};
use crate::gate::{Phase, Window};
use crate::jvm::{Object, parameter_descriptors};
use crate::links::{Link, Traceparent};
use crate::weave::Site;

const MAX_THREAD_NAME: usize = 1000;
const MAX_REFUSED_THREADS: usize = 100;

thread_local! {
    /// A call that `sample` has passed over, and how many more of its probes will ask before its body runs.
    static PASSED_OVER: Cell<(MethodId, usize)> = const { Cell::new((MethodId(0), 0)) };
}

pub enum Verdict {
    Start(Box<Origin>),
    NotNow,
    /// Until the probe is told that the starts have changed.
    Never,
}

/// What a recording's first event says.
pub struct Origin {
    pub thread: ThreadName,
    pub source: Source,
    pub serves: Option<Traceparent>,
}

pub enum Source {
    Root(MethodId, StackId),
    Branch(Link),
}

#[derive(Clone)]
pub struct ThreadName {
    pub id: i64,
    pub name: String,
}

/// Called for a method that may be a start method, on a thread that is not recording.
pub fn consider<'a>(
    capture: &Capture<'a>,
    root: MethodId,
    receiver: Option<Object<'a>>,
    thread: Object<'a>,
) -> Verdict {
    let session = capture.session;
    let (window, site) = (session.gate.window(), session.sites.get(root.0));
    match window.phase() {
        _ if !is_start(capture, &window, site, receiver) => return Verdict::Never,
        Phase::Closed => return Verdict::Never,
        Phase::Delayed => return Verdict::NotNow,
        Phase::Open => {}
    }
    let (passed_over, further_probes) = PASSED_OVER.take();
    if passed_over == root && further_probes > 0 {
        PASSED_OVER.set((root, further_probes - 1));
        return Verdict::NotNow;
    }

    let thread = ThreadName::of(capture, thread);
    if thread.name.starts_with("calltape-") {
        return Verdict::NotNow;
    }
    if !session.options.threads.is_empty() && !session.options.threads.matches(&thread.name) {
        let mut refused = session.gate.refused_threads.lock();
        if refused.len() < MAX_REFUSED_THREADS {
            refused.insert(thread.name);
        }
        return Verdict::NotNow;
    }
    if !session.gate.is_turn_of(session.options.sample) {
        PASSED_OVER.set((root, probes_before_entry(site)));
        return Verdict::NotNow;
    }
    if !window.count_one() {
        return Verdict::Never;
    }
    let source = Source::Root(root, session.stacks.current(capture.env, session));
    Verdict::Start(Box::new(Origin { thread, source, serves: None }))
}

fn probes_before_entry(site: &Site) -> usize {
    let continuations = usize::from(site.facts.is_suspend);
    let arguments = parameter_descriptors(&site.facts.descriptor).0.len() - continuations;
    arguments.saturating_sub(POSITIONS - 1) + continuations
}

fn is_start<'a>(capture: &Capture<'a>, window: &Window, site: &Site, receiver: Option<Object<'a>>) -> bool {
    let session = capture.session;
    if let Some(known) = site.start_verdict.get(session.serial).filter(|known| known >> 1 == window.generation) {
        return known & 1 != 0;
    }
    let (options, name) = (&session.options, &site.facts.method);
    let methods = window.methods(options);
    let is_start = session.gate.may_start(options, methods, &site.class.name, &site.facts) && {
        let types = site.declaring_types(capture.env, session, receiver);
        methods.judge_method(&types, name).unwrap_or(!methods.includes_any())
            && options.exclude_methods.judge_method(&types, name) != Some(true)
    };
    site.start_verdict.set(session.serial, window.generation << 1 | u32::from(is_start));
    is_start
}

impl ThreadName {
    /// From its fields, since `getId` can be overridden.
    pub fn of<'a>(capture: &Capture<'a>, thread: Object<'a>) -> Self {
        let thread = capture.instance(thread);
        let name = thread.and_then(|thread| thread.string("name")).map(|name| name.start(capture.env, MAX_THREAD_NAME));
        ThreadName { id: thread.and_then(|thread| thread.number("tid")).unwrap_or(0), name: name.unwrap_or_default() }
    }

    pub fn draft(&self, draft: &mut Draft) {
        draft.scalar(Scalar::Long(self.id));
        draft.value(|out| out.str(&self.name, usize::MAX));
    }
}
