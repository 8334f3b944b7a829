//! Decides whether a call starts a recording.

use std::collections::BTreeSet;
use std::time::Instant;

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_format::{MethodId, StackId};
use calltape_options::{Options, Start};
use parking_lot::Mutex;

use crate::capture::Capture;
use crate::jvm::Object;
use crate::links::{Link, Traceparent};
use crate::session::Session;
use crate::weave::{Site, SiteFacts};

const MAX_THREAD_NAME: usize = 1000;
const MAX_REFUSED_THREADS: usize = 100;

pub struct Gate {
    started: Instant,
    launcher_class: String,
    /// Names of threads that `threads` kept from recording, to suggest if it never matches.
    pub refused_threads: Mutex<BTreeSet<String>>,
}

pub enum Verdict {
    Start(Box<Origin>),
    NotNow,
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

impl Gate {
    pub fn new(launcher_class: &str) -> Self {
        Gate { started: Instant::now(), launcher_class: launcher_class.to_owned(), refused_threads: Mutex::default() }
    }

    /// Asked as a class loads, before its supertypes are known.
    pub fn may_start(&self, options: &Options, class: &str, method: &SiteFacts) -> bool {
        let methods = &options.methods;
        if !methods.includes_any() {
            return !options.tests && self.is_main(class, method);
        }
        let can_override = !method.is_static && !method.method.starts_with('<');
        methods.may_match_method(&method.method)
            && methods.judge_method(&[class], &method.method).unwrap_or(can_override)
    }

    /// Any `main` will do, so one that is inherited or run from a source file counts too.
    fn is_main(&self, class: &str, method: &SiteFacts) -> bool {
        method.method == "main"
            && matches!(method.descriptor.as_str(), "([Ljava/lang/String;)V" | "()V")
            && class != self.launcher_class
    }
}

/// Called for a method that [`Gate::may_start`], on a thread that is not recording.
pub fn consider<'a>(
    capture: &mut Capture<'a>,
    root: MethodId,
    receiver: Option<Object<'a>>,
    thread: Object<'a>,
) -> Verdict {
    let (env, session) = (capture.env, capture.session);
    let site = session.sites.get(root.0);
    let is_start = *site.is_start.get().unwrap_or_else(|| {
        let is_start = is_start(session, site, &site.declaring_types(env, session, receiver));
        site.is_start.get_or_init(|| is_start)
    });
    match session.options.start {
        _ if !is_start => return Verdict::Never,
        Start::Api => return Verdict::Never,
        Start::After(delay) if session.gate.started.elapsed() < delay => return Verdict::NotNow,
        Start::After(_) | Start::AtOnce => {}
    }

    let thread = ThreadName::of(capture, thread);
    if !session.options.threads.is_empty() && !session.options.threads.matches(&thread.name) {
        let mut refused = session.gate.refused_threads.lock();
        if refused.len() < MAX_REFUSED_THREADS {
            refused.insert(thread.name);
        }
        return Verdict::NotNow;
    }
    let source = Source::Root(root, session.stacks.current(env, session));
    Verdict::Start(Box::new(Origin { thread, source, serves: None }))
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

fn is_start(session: &Session, site: &Site, types: &[String]) -> bool {
    let (options, name) = (&session.options, &site.facts.method);
    options.methods.judge_method(types, name).unwrap_or(!options.methods.includes_any())
        && options.exclude_methods.judge_method(types, name) != Some(true)
}
