//! The native methods behind the probe's `Givings` and `Runs`.

use calltape_format::event::HandOffKind;
use calltape_jvm::{Class, Env, Object, Weak};
use calltape_weaving::{Given, Runner};
use jni::sys::JNINativeMethod;

use super::handles::{AT_ONCE, Lent};
use super::links::{is_scope, pass_on, scoped, taken_up};
use super::natives::{Ref, natives};
use super::sessions::in_session;
use crate::events::{Context, Handle, Work};
use crate::threads::{Keeper, Key, Rivals, Source, Verdict, has_own_caller, holds};

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"giving" (long, JObject, int, boolean) -> boolean => giving,
        c"given" (long, boolean) -> void => given,
        c"hasFields" (long, JObject) -> boolean => has_fields,
        c"run" (long, JObject, int, JThread) -> long => run,
        c"queued" (long, JObject) -> void => queued,
        c"retire" (long) -> boolean => retire,
    }
}

/// Returns whether a giving has begun.
extern "system" fn giving<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    task: Ref<'a>,
    kind: i32,
    is_executor: bool,
) -> bool {
    let given = Given::ALL.into_iter().find(|it| *it as i32 == kind).unwrap_or(Given::Unfollowed);
    let (task, mut ticket) = (task.filter(|_| given != Given::Unfollowed), None);
    let verdict = pass_on(env, handle, task, Keeper::Other(given));
    if env.is_throwing() {
        return false;
    }
    let is_new = |task| verdict.needs_link() && (given == Given::AsListener || !awaits_its_future(env, task));
    if let Some(task) = task.filter(|&task| is_new(task)) {
        let kind = if given == Given::AsListener { HandOffKind::Stage } else { HandOffKind::Task };
        handle.event(env, |thread| ticket = thread.hand_off(task, kind, Keeper::Other(given)));
    }
    let begin = |handle: &mut Handle| {
        let task = task.filter(|_| verdict != Verdict::Machinery).and_then(|task| Weak::to(env, task));
        handle.givings.get_or_insert_default().begin(task, ticket, is_executor, verdict);
    };
    !env.is_throwing() && handle.with(begin).is_some()
}

/// A stage or a listener belongs to the call that added it, and not to the one that lets it run.
fn awaits_its_future(env: Env<'_>, task: Object<'_>) -> bool {
    in_session(false, |session| {
        let links = &session.context.links;
        links.tasks.awaits_future(env, links.key(env, task))
    })
}

extern "system" fn given(env: Env<'_>, _: Class<'_>, handle: Lent<'_>, is_refused: bool) {
    handle.with(|handle| {
        let (links, ticket) = (&handle.context.links, handle.givings.as_mut()?.end(env, is_refused)?);
        if is_refused { links.tasks.linked.remove(env, ticket).map(drop) } else { links.settle(env, ticket) }
    });
}

extern "system" fn has_fields<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, lambda: Object<'a>) -> bool {
    let ask = |handle: &mut Handle| Some(!handle.context.reader(env).instance(lambda)?.layout().fields().is_empty());
    let has_fields = in_session(None, |_| handle.with_memory_hidden(ask)?);
    env.resume_stop();
    has_fields == Some(true)
}

/// Returns the handle for the task, or zero, or [`AT_ONCE`]. That has begun a giving which hides those around it.
extern "system" fn run<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    task: Object<'a>,
    runner: i32,
    thread: Object<'a>,
) -> i64 {
    let runner = Runner::ALL.into_iter().find(|it| *it as i32 == runner).unwrap_or(Runner::Anybody);
    let run = |context: &'static Context| {
        let is_being_given = |outer: &mut Handle| {
            let givings = outer.givings.as_mut().filter(|it| it.is_open())?;
            let is_it = givings.has(env, task);
            let ticket = givings.ticket().filter(|_| is_it).and_then(Option::take);
            let is_withdrawn = ticket.and_then(|ticket| context.links.tasks.linked.remove(env, ticket)).is_some();
            Some(is_withdrawn)
        };
        let giving = outer.with(is_being_given).flatten();
        if giving != Some(true) && !is_scope(env, outer, task) {
            let key = context.links.key_of_task(env, task);
            let stays = key.is_some_and(|key| stays_with_caller(env, context, outer, key, runner));
            let stray = || {
                let is_stray = giving.is_none() && outer.with(|it| is_anothers(env, it, task, runner))?;
                is_stray.then(|| Handle::of_task(env, context, thread, Source::Stray))
            };
            let inner = (!stays).then(|| taken_up(env, context, key, thread, Rivals::All).or_else(stray));
            if let Some(handle) = inner.flatten() {
                return Some(scoped(env, handle, task, outer)?.into_number());
            }
        }
        giving?;
        outer.with(|outer| outer.givings.get_or_insert_default().hide()).map(|()| AT_ONCE)
    };
    in_session(None, |session| run(session.context)).unwrap_or(0)
}

/// For a task that has no link.
fn is_anothers(env: Env<'_>, outer: &Handle, task: Object<'_>, runner: Runner) -> bool {
    let is_unknown = matches!(runner, Runner::Drainer | Runner::SharedSource);
    let is_own = || outer.context.links.is_own_queued(env, task, outer.own.recording.trunk());
    let is_workers = || outer.is_worker() && is_own().map_or(is_unknown, |is_own| !is_own);
    outer.work != Work::Stray && (runner == Runner::Lender || is_workers())
}

/// A callback then needs its link no more: the work has not left its tree.
fn stays_with_caller<'a>(env: Env<'a>, context: &Context, outer: Lent<'_>, task: Key<'a>, runner: Runner) -> bool {
    let tasks = &context.links.tasks;
    // An executor that is being given one task may run others.
    let caller = outer.with(|it| it.as_caller().filter(|_| !it.is_giving())).flatten();
    match runner {
        Runner::Source | Runner::SharedSource | Runner::Lender => {
            caller.is_some_and(|it| tasks.call_off(env, task, it.trunk))
        }
        _ => tasks.is_called_directly(env, task, runner, caller) || is_run_by_its_wrapper(env, outer, task),
    }
}

/// An older link may be this very run's, if one task of an executor's has passed the next on.
fn is_run_by_its_wrapper<'a>(env: Env<'a>, outer: Lent<'_>, task: Key<'a>) -> bool {
    let is_wrapper = |it: &mut Handle| {
        let (context, branch) = (it.context, it.branch?);
        let scope = context.links.tasks.is_given_after(env, task, branch).then(|| it.scope.as_ref()?.get(env))??;
        Some(holds(context.reader(env), scope, |held| env.is_same(held, task.object)))
    };
    let is_wrapper = outer.with_memory_hidden(is_wrapper).flatten() == Some(true);
    env.resume_stop();
    is_wrapper
}

extern "system" fn queued<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, task: Object<'a>) {
    let note = |it: &mut Handle| {
        let is_linked = it.is_giving();
        let recording = Some(&it.own.recording).filter(|it| it.depth() > 0 && !is_linked)?;
        it.context.links.note_queued(env, task, recording.trunk(), true);
        Some(())
    };
    in_session(None, |_| handle.with(note)?);
}

/// Returns whether the handle must be released.
extern "system" fn retire(env: Env<'_>, _: Class<'_>, handle: Lent<'_>) -> bool {
    let is_servers = |handle: &mut Handle| {
        let is_asked = handle.is_worker() && handle.own.state.exchange().is_none() && !handle.may_listen;
        handle.may_listen |= is_asked && has_own_caller(env, &handle.context.catalog);
        is_asked && !handle.may_listen
    };
    retire_if(env, handle, is_servers)
}

pub(super) fn retire_if(env: Env<'_>, handle: Lent<'_>, is_due: impl FnOnce(&mut Handle) -> bool) -> bool {
    // The open calls of one that lies within another would end that one's.
    let retires = in_session(None, |_| handle.with(|it| it.outer == 0 && is_due(it))) == Some(true);
    if retires {
        handle.event(env, |thread| thread.retire());
    }
    retires
}
