//! Carries out what `calltape start`, `stop`, `status`, `dump` and `detach` ask, and the library's like of them.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use calltape_control::{Handler, Reply, Request, Server, Start, State, Status, read_token};
use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_options::{Matcher, Syntax, excerpt};
use parking_lot::Mutex;

use crate::gate::{Phase, Schedule};
use crate::jvm::Env;
use crate::say::say;
use crate::session::Session;
use crate::{unmatched, weave};

/// One change at a time, also across detaching and attaching again.
pub static CHANGING: Mutex<()> = Mutex::new(());

pub struct Commands(pub &'static Session);

impl Handler for Commands {
    fn handle(&self, request: &Request, dump: &mut dyn Write) -> Result<Reply, String> {
        let session = self.0;
        let remarks = match request {
            Request::Status => unmatched::exception_types_so_far(session),
            Request::Dump => {
                session.dump(dump).map(|()| Vec::new()).map_err(|error| format!("cannot dump ({error})"))?
            }
            Request::Start(start) => self.change(|env| start_recording(env, session, start))?,
            Request::Stop { unweave } => self.change(|env| Ok(stop_recording(env, session, *unweave)))?,
            Request::Detach => self.change(|env| Ok(detach(env, session)))?,
        };
        Ok(Reply { status: status(session), remarks })
    }
}

impl Commands {
    fn change(&self, change: impl FnOnce(Env<'_>) -> Result<Vec<String>, String>) -> Result<Vec<String>, String> {
        let _changing = CHANGING.lock();
        if self.0.is_detached.load(Relaxed) {
            return Err("the agent has been detached".to_owned());
        }
        self.0
            .vm
            .with_env(c"calltape-control", change)
            .ok_or("the JVM is exiting, or has no room for another thread")?
    }

    /// A channel that cannot be opened costs a line, and recording goes on.
    pub fn listen(session: &'static Session) {
        let (options, handler) = (&session.options, Arc::new(Commands(session)));
        let remote = options.control_address.as_deref().map(|address| {
            let from_file = session.token_file.as_deref().map(read_token).transpose()?;
            let token = from_file.or_else(|| options.control_token.clone()).ok_or("control-address needs a token")?;
            Server::tcp(address, token, handler.clone())
        });
        for server in options.control.then(|| Server::local(handler.clone())).into_iter().chain(remote) {
            match server {
                Ok(server) => {
                    server.tcp_address().inspect(|address| say(&format!("taking commands on {address}")));
                    session.servers.lock().push(server);
                }
                Err(reason) => say(&reason),
            }
        }
    }
}

fn start_recording(env: Env<'_>, session: &Session, start: &Start) -> Result<Vec<String>, String> {
    if let Some(fault) = session.recorder.fault() {
        return Err(fault);
    }
    match &start.methods {
        Some(text) => {
            let shown = excerpt(text);
            let methods =
                Matcher::parse(text, Syntax::Methods).map_err(|reason| format!("methods={shown}: {reason}"))?;
            methods.includes_any().then_some(()).ok_or_else(|| format!("methods={shown} names no start method"))?;
            session.gate.set_methods(methods);
        }
        None if !session.gate.window().methods(&session.options).includes_any() => {
            return Err(
                "no start method is set, and main has been entered already; name some with --methods".to_owned()
            );
        }
        None => {}
    }
    flush_activity(env, session);
    if session.is_weaving.load(Relaxed) {
        weave::flag_start_methods(env, session);
    } else {
        weave::weave_loaded_classes(env, session);
    }
    let [delay, duration] = [start.delay_ms, start.duration_ms].map(|time| time.map(Duration::from_millis));
    session.open_gate(env, Schedule { delay: delay.unwrap_or_default(), duration, count: start.count });
    Ok(unmatched::start_methods_so_far(session))
}

fn stop_recording(env: Env<'_>, session: &Session, unweaves: bool) -> Vec<String> {
    session.gate.schedule(None);
    let has_waiting_work = !session.links.tasks.is_empty() || !session.links.suspend_calls.is_empty();
    let cuts_work = has_waiting_work || session.known.open_recordings(env) != Some(0);
    // No recording may go on while the probes rest: neither an earlier one, nor a branch that begins meanwhile.
    session.gate.stops.fetch_add(1, Relaxed);
    session.known.tell_probe_of_stop(env);
    session.gate.stops.fetch_add(1, Relaxed);
    let remark = "recording was stopped on request; calls that were open then stay unfinished";
    if cuts_work {
        let note = Note::new(NoteKind::Remark, remark);
        session.recorder.define(note.lacking(Lack::Recordings).up_to(session.recorder.last_recording_id()));
    }
    session.links.tasks.clear(env);
    session.links.spent_tasks.clear(env);
    session.links.suspend_calls.clear(env);
    match session.inspector.jvmti() {
        None if unweaves => return vec!["classes that were woven ahead of time stay woven".to_owned()],
        Some(_) if unweaves => {
            flush_activity(env, session);
            weave::unweave(env, session);
        }
        _ => {}
    }

    Vec::new()
}

/// JDK 8's recorder forgets the stack frames of a class that is changed before they have been written.
fn flush_activity(env: Env<'_>, session: &Session) {
    session.jfr.get().inspect(|jfr| jfr.flush(env));
}

fn detach(env: Env<'_>, session: &'static Session) -> Vec<String> {
    let mut remarks = stop_recording(env, session, true);
    session.jfr.get().inspect(|jfr| jfr.stop(env));
    session.inspector.jvmti().map(|jvmti| jvmti.watch_loads_and_threads(false));
    session.close(false);
    remarks.extend(unmatched::exception_types_so_far(session).into_iter().chain(unmatched::undumped(session)));
    session.release(env);
    remarks
}

fn status(session: &Session) -> Status {
    let (recorder, window) = (session.recorder, session.gate.window());
    let state = match window.phase() {
        _ if session.is_detached.load(Relaxed) => State::Detached,
        _ if recorder.has_failed() => State::Failed,
        _ if recorder.waits_for_disk() => State::Stalled,
        _ if !session.is_weaving.load(Relaxed) => State::Unwoven,
        Phase::Closed => State::Stopped,
        Phase::Open if session.is_triggered() && window.methods(&session.options).includes_any() => State::Recording,
        Phase::Open if session.is_triggered() && recorder.recordings() > 0 => State::Recording,
        Phase::Open | Phase::Delayed => State::Waiting,
    };
    let milliseconds = |time: Option<Duration>| time.filter(|time| !time.is_zero()).map(|time| time.as_millis() as u64);
    let patterns = window.methods(&session.options).patterns().iter().map(|pattern| pattern.text.as_str());
    Status {
        pid: std::process::id(),
        main_class: session.main_class.clone(),
        state,
        methods: patterns.collect::<Vec<_>>().join(","),
        tape: recorder.is_on_disk().then(|| recorder.path().display().to_string()),
        tape_bytes: recorder.tape_bytes(),
        recordings: recorder.recordings().saturating_sub(session.lone_events.load(Relaxed)),
        discarded: recorder.discarded(),
        starts_in_ms: milliseconds(window.time_to_open()),
        stops_in_ms: milliseconds(window.time_left()),
        starts_left: window.recordings_left.as_ref().map(|left| left.load(Relaxed)),
        dumps: session.watch.dumps(),
        options: session.options.given.clone(),
        fault: recorder.fault(),
    }
}
