//! Carries out what `calltape start`, `stop`, `status`, `dump` and `detach` ask, and the library's like of them.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use calltape_control::{Handler, Reply, Request, Server, Start, State, Status, read_token};
use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_jvm::Env;
use calltape_options::{Matcher, Syntax, excerpt};
use parking_lot::Mutex;

use super::{Session, unmatched};
use crate::catalog::Catalog;
use crate::events::Context;
use crate::policy::{Phase, Schedule};
use crate::say::say;
use crate::weave;

/// One change at a time, also across detaching and attaching again.
pub static CHANGING: Mutex<()> = Mutex::new(());

pub struct Commands(pub &'static Session);

impl Handler for Commands {
    fn handle(&self, request: &Request, dump: &mut dyn Write) -> Result<Reply, String> {
        let session = self.0;
        let remarks = match request {
            Request::Status => unmatched::exception_types_so_far(session),
            Request::Dump => {
                session.dumps.write_to(dump).map(|()| Vec::new()).map_err(|error| format!("cannot dump ({error})"))?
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
        let (options, handler) = (session.catalog.options, Arc::new(Commands(session)));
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
    if let Some(fault) = session.catalog.recorder.fault() {
        return Err(fault);
    }
    match &start.methods {
        Some(text) => {
            let shown = excerpt(text);
            let methods =
                Matcher::parse(text, Syntax::Methods).map_err(|reason| format!("methods={shown}: {reason}"))?;
            methods.includes_any().then_some(()).ok_or_else(|| format!("methods={shown} names no start method"))?;
            session.context.gate.set_methods(methods);
        }
        None if !session.context.gate.window().has_starts(session.catalog.options) => {
            return Err(
                "no start method is set, and main has been entered already; name some with --methods".to_owned()
            );
        }
        None => {}
    }
    flush_activity(env, session);
    if session.weaver.is_on() {
        weave::flag_start_methods(env, &session.weaver);
    } else {
        weave::weave_loaded_classes(env, &session.weaver);
    }
    let [delay, duration] = [start.delay_ms, start.duration_ms].map(|time| time.map(Duration::from_millis));
    session.open_gate(env, Schedule { delay: delay.unwrap_or_default(), duration, count: start.count });
    Ok(unmatched::start_methods_so_far(session))
}

fn stop_recording(env: Env<'_>, session: &Session, unweaves: bool) -> Vec<String> {
    session.context.gate.schedule(None);
    let (Context { gate, links, .. }, Catalog { probe, recorder, .. }) = (session.context, session.catalog);
    let cuts_work = !links.is_empty() || probe.open_recordings(env) != Some(0);
    // No recording may go on while the probes rest: neither an earlier one, nor a branch that begins meanwhile.
    gate.stops.fetch_add(1, Relaxed);
    probe.tell_of_stop(env);
    gate.stops.fetch_add(1, Relaxed);
    let remark = "recording was stopped on request; calls that were open then stay unfinished";
    if cuts_work {
        let note = Note::new(NoteKind::Remark, remark);
        recorder.define(note.lacking(Lack::Recordings).up_to(recorder.last_recording_id()));
    }
    links.clear(env);
    match session.catalog.inspector.jvmti() {
        None if unweaves => return vec!["classes that were woven ahead of time stay woven".to_owned()],
        Some(_) if unweaves => {
            flush_activity(env, session);
            weave::unweave(env, &session.weaver);
        }
        _ => {}
    }

    Vec::new()
}

/// JDK 8's recorder forgets the stack frames of a class that is changed before they have been written.
fn flush_activity(env: Env<'_>, session: &Session) {
    session.dumps.jfr.get().inspect(|jfr| jfr.flush(env));
}

fn detach(env: Env<'_>, session: &'static Session) -> Vec<String> {
    let mut remarks = stop_recording(env, session, true);
    session.dumps.jfr.get().inspect(|jfr| jfr.stop(env));
    session.catalog.inspector.jvmti().map(|jvmti| jvmti.watch_loads_and_threads(false));
    session.close(false);
    remarks.extend(unmatched::exception_types_so_far(session).into_iter().chain(unmatched::undumped(session)));
    session.release(env);
    remarks
}

fn status(session: &Session) -> Status {
    let (Catalog { options, recorder, .. }, Context { gate, watch, .. }) = (session.catalog, session.context);
    let window = gate.window();
    let state = match window.phase() {
        _ if session.is_detached.load(Relaxed) => State::Detached,
        _ if recorder.has_failed() => State::Failed,
        _ if recorder.waits_for_disk() => State::Stalled,
        _ if !session.weaver.is_on() => State::Unwoven,
        Phase::Closed => State::Stopped,
        Phase::Open if watch.is_triggered() && window.has_starts(options) => State::Recording,
        Phase::Open if watch.is_triggered() && recorder.recordings() > 0 => State::Recording,
        Phase::Open | Phase::Delayed => State::Waiting,
    };
    let milliseconds = |time: Option<Duration>| time.filter(|time| !time.is_zero()).map(|time| time.as_millis() as u64);
    let patterns = window.methods(options).patterns().iter().map(|pattern| pattern.text.as_str());
    Status {
        pid: std::process::id(),
        main_class: session.catalog.classes.main_class().to_owned(),
        state,
        methods: patterns.collect::<Vec<_>>().join(","),
        tape: recorder.is_on_disk().then(|| recorder.path().display().to_string()),
        tape_bytes: recorder.tape_bytes(),
        recordings: recorder.recordings().saturating_sub(session.context.lone_events.load(Relaxed)),
        discarded: recorder.discarded(),
        starts_in_ms: milliseconds(window.time_to_open()),
        stops_in_ms: milliseconds(window.time_left()),
        starts_left: window.recordings_left.as_ref().map(|left| left.load(Relaxed)),
        dumps: session.dumps.written.lock().clone(),
        options: options.given.clone(),
        fault: recorder.fault(),
    }
}
