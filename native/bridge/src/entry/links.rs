//! The native methods behind the probe's `Tasks`. Those that return a handle give zero for none; the
//! probe makes it the thread's, until it is left.

use std::sync::Arc;

use calltape_format::event::HandOffKind;
use calltape_jvm::{Class, Env, Object, Weak};
use calltape_weaving::Given;
use jni::sys::JNINativeMethod;

use super::handles::{ENDED, Lent, Owned};
use super::natives::{Ref, method_id, natives, operand};
use super::sessions::{contained, in_session};
use crate::events::{Arrival, Context, Handle, Thread, Work, completions};
use crate::read::ThreadName;
use crate::threads::{Keeper, Key, Link, RecordingState, Rivals, Source, Turn, Verdict, is_own_task, is_work};

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"handOff" (long, JObject, int, JObject) -> void => hand_off,
        c"withdraw" (JObject, boolean) -> void => withdraw,
        c"fail" (long, JObject, JObject, JThread) -> void => fail,
        c"nest" (long, JObject, int) -> boolean => nest,
        c"isLinked" (JObject) -> boolean => is_linked,
        c"follow" (long, JObject, JThread) -> long => follow,
        c"leave" (long, JObject, boolean) -> boolean => leave,
        c"suspendable" (long, int, long, JObject, JObject, JThread) -> long => suspendable,
        c"resume" (long, JObject, JObject, JObject, JThread) -> long => resume,
    }
}

pub(super) fn is_scope(env: Env<'_>, handle: Lent<'_>, task: Object<'_>) -> bool {
    handle.with(|handle| handle.is_scope(env, task)) == Some(true)
}

/// For the native methods that return a handle.
pub(super) fn giving_handle(work: impl FnOnce(&'static Context) -> Option<Owned>) -> Owned {
    in_session(None, |session| work(session.context)).unwrap_or_default()
}

/// The handle for a task that has been handed off.
pub(super) fn taken_up<'a>(
    env: Env<'a>,
    context: &'static Context,
    task: Option<Key<'a>>,
    thread: Object<'a>,
    rivals: Rivals,
) -> Option<Handle> {
    let (source, running) = context.links.take_source(env, task?, rivals)?;
    // A library's shared task, such as a channel's flush, would make a recording beside each request.
    (!matches!(source, Source::Stray) || is_own_task(env, &context.catalog, task?.object)).then_some(())?;
    Some(Handle { _running: running, ..Handle::of_task(env, context, thread, source) })
}

pub(super) fn scoped(env: Env<'_>, handle: Handle, scope: Object<'_>, outer: Lent<'_>) -> Option<Owned> {
    Some(Owned::new(Handle { outer: outer.number(), scope: Some(Weak::to(env, scope)?), ..handle }))
}

fn inline_link(env: Env<'_>, handle: Lent<'_>) -> Option<Link> {
    let mut link = None;
    handle.event(env, |thread| link = thread.link(HandOffKind::Inline));
    link.filter(|_| !env.is_throwing())
}

extern "system" fn hand_off<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    task: Object<'a>,
    kind: i32,
    pool: Ref<'a>,
) {
    let kind = HandOffKind::try_from(kind).unwrap_or_default();
    let keeper_of = |pool| in_session(Keeper::Jdk, |session| Keeper::Pool(session.context.links.key(env, pool).hash));
    let keeper = pool.map_or(Keeper::Jdk, keeper_of);
    let needs_link = match kind {
        HandOffKind::Repeat => is_scope(env, handle, task),
        HandOffKind::Task => pass_on(env, handle, Some(task), keeper).needs_link(),
        HandOffKind::Thread => handle.with(|it| it.givings.as_ref().is_some_and(|it| it.is_executors())) != Some(true),
        _ => true,
    };
    if needs_link {
        handle.event(env, |thread| {
            if kind != HandOffKind::Thread || is_work(env, &thread.context.catalog, task) {
                let ticket = thread.hand_off(task, kind, keeper).filter(|_| pool.is_some());
                ticket.and_then(|ticket| thread.context.links.settle(env, ticket));
            }
        });
    }
}

/// Tells what this is to the task that is being given, if any, and moves the link along with that.
pub(super) fn pass_on<'a>(env: Env<'a>, handle: Lent<'_>, handed: Ref<'a>, next: Keeper) -> Verdict {
    let judge = |handle: &mut Handle| {
        let (context, givings) = (handle.context, handle.givings.as_mut().filter(|it| it.is_open())?);
        let (verdict, links) = (givings.judge(context.reader(env), handed), &context.links);
        let Some(handed) = handed.filter(|_| verdict == Verdict::Onward) else { return Some(verdict) };
        if let Some(ticket) = givings.ticket() {
            let link = ticket.take().and_then(|ticket| links.tasks.linked.remove(env, ticket))?;
            let is_told_by_hooks = next.is_hooked() && link.keeper != Keeper::Other(Given::AsListener);
            let keeper = if is_told_by_hooks { next } else { link.keeper };
            let key = links.key(env, handed);
            *ticket = links.tasks.linked.insert(env, key, Link { keeper, ..link });
            matches!(keeper, Keeper::Pool(_)).then(|| links.tasks.settle(env, key, Rivals::Hooked));
        }
        // Any other executor has a giving of its own, whose end tells whether it has accepted the task.
        next.is_hooked().then(|| givings.note_passed_on());
        Some(verdict)
    };
    let verdict = contained(None, || handle.with_memory_hidden(judge)?);
    env.resume_stop();
    verdict.unwrap_or(Verdict::Apart)
}

extern "system" fn withdraw<'a>(env: Env<'a>, _: Class<'a>, task: Object<'a>, is_newest: bool) {
    in_session((), |session| {
        let links = &session.context.links;
        links.tasks.withdraw(env, links.key(env, task), is_newest);
    });
}

extern "system" fn fail<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    task: Object<'a>,
    thrown: Object<'a>,
    thread: Object<'a>,
) {
    in_session(None, |session| {
        let describe = || session.context.reader(env).describe(Some(thrown));
        if is_scope(env, handle, task) {
            let thrown = describe()?;
            return Some(handle.event(env, |thread| _ = thread.fail_unseen(thrown)));
        }
        let (link, thrown) = (session.context.links.take_spent_link(env, task)?, describe()?);
        let last_run = Owned::new(Handle::of_branch(env, session.context, thread, link));
        last_run.lend().event(env, |thread| {
            thread.fail_unseen(thrown);
            thread.end_branch();
        });
        last_run.free(env);
        None
    });
}

/// Returns whether the handle is this task's.
extern "system" fn nest<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, task: Object<'a>, change: i32) -> bool {
    is_scope(env, handle, task) && handle.with(|it| it.nested = it.nested.saturating_add_signed(change)).is_some()
}

/// Asked first, so that a thread that runs no linked task is given no thread-local.
extern "system" fn is_linked<'a>(env: Env<'a>, _: Class<'a>, task: Object<'a>) -> bool {
    in_session(false, |session| {
        let links = &session.context.links;
        links.key_of_task(env, task).is_some_and(|key| links.tasks.has(env, key))
    })
}

extern "system" fn follow<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    task: Object<'a>,
    thread: Object<'a>,
) -> Owned {
    giving_handle(|context| {
        scoped(env, taken_up(env, context, context.links.key_of_task(env, task), thread, Rivals::Hooked)?, task, outer)
    })
}

/// Returns whether the handle was this task's, and must be released. Null stands for any task.
extern "system" fn leave<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, task: Ref<'a>, suspends: bool) -> bool {
    let is_it = |it: &Handle| {
        it.scope.as_ref().is_some_and(|scope| task.is_none_or(|task| it.nested == 0 && scope.is(env, task)))
    };
    let found = handle.with(|it| is_it(it).then_some((it.turn.is_some(), it.work)));
    let Some((is_coroutine, work)) = found.flatten() else { return false };
    handle.event(env, |thread| {
        match (task, work) {
            (Some(task), Work::Repeating) => {
                thread.hand_off(task, HandOffKind::Repeat, Keeper::Other(Given::AgainAndAgain));
            }
            (Some(subscriber), Work::Signal) => _ = thread.await_next_signal(subscriber),
            _ => {}
        }
        if is_coroutine { thread.leave_coroutine(suspends) } else { thread.end_branch() }
    });
    true
}

extern "system" fn suspendable<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    method: i32,
    receiver_bits: i64,
    receiver: Ref<'a>,
    continuation: Object<'a>,
    thread: Object<'a>,
) -> Owned {
    let mut arrival = Arrival::Unrecorded;
    handle.event(env, |it| arrival = it.arrive(method_id(method), operand!(receiver_bits, receiver), continuation));
    let arrive = |context: &'static Context| match arrival {
        _ if env.is_throwing() => None,
        Arrival::Unrecorded => None,
        Arrival::SameCoroutine(completion) => announce(env, handle, completion).and(None),
        Arrival::FirstCall(completion) => become_coroutine(env, handle, completion).and(None),
        Arrival::FromPlainCode(completion) => {
            let inner = Handle::of_branch(env, context, thread, inline_link(env, handle)?);
            let inner = Owned::new(Handle { outer: handle.number(), ..inner });
            become_coroutine(env, inner.lend(), completion);
            Some(inner)
        }
    };
    giving_handle(arrive)
}

/// For a handle whose recording has not begun.
fn become_coroutine<'a>(env: Env<'a>, handle: Lent<'_>, completion: Object<'a>) -> Option<()> {
    handle.with(|it| {
        let thread = it.own.state.awaited_thread()?.clone();
        it.turn = Some(Box::new(Turn::first(std::mem::take(&mut it.own), &thread)));
        Some(())
    })??;
    let depth = announce(env, handle, completion);
    handle.with(|it| it.turn.iter_mut().for_each(|turn| turn.first_depth = depth))
}

fn announce<'a>(env: Env<'a>, handle: Lent<'_>, completion: Object<'a>) -> Option<u32> {
    let coroutine = handle.with(|it| it.turn.as_ref().map(|turn| Arc::clone(&turn.coroutine)))??;
    let mut depth = None;
    handle.event(env, |thread| depth = Some(thread.announce_suspend_call(completion, &coroutine)));
    depth
}

/// Ends the calls that waited to give this continuation a result, and takes up the coroutine that it belongs to.
extern "system" fn resume<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    scope: Object<'a>,
    continuation: Object<'a>,
    result: Ref<'a>,
    thread: Object<'a>,
) -> Owned {
    let resume = |context: &'static Context| {
        let key = context.links.key_of_task(env, continuation);
        if let Some(handle) = taken_up(env, context, key, thread, Rivals::Hooked) {
            return scoped(env, handle, scope, outer);
        }
        let (links, calls, reader) = (&context.links, &context.links.suspend_calls, context.reader(env));
        let name = (!calls.is_empty()).then(|| ThreadName::of(reader, thread))?;
        let hand_off = |last: &mut RecordingState| {
            Thread::run((env, context), last, (None, &mut None), |it| it.link(HandOffKind::Inline))?
        };
        let take_turn = |coroutine| Handle::of_turn(context, Turn::next(coroutine, &name, hand_off));
        while let Some((ticket, coroutine)) = calls.newest(env, links.key(env, continuation)) {
            let (result, handle) = (reader.describe(result)?, Owned::new(take_turn(coroutine)));
            handle.lend().event(env, |thread| {
                thread.resume(ticket, Some(result), &name);
                thread.leave_coroutine(false);
            });
            calls.remove(env, ticket);
            handle.free(env);
            (!env.is_throwing()).then_some(())?;
        }
        let (ticket, coroutine) =
            completions(reader, continuation).skip(1).find_map(|it| calls.newest(env, links.key(env, it)))?;
        let handle = scoped(env, take_turn(coroutine), scope, outer)?;
        if handle.lend().event(env, |thread| thread.resume(ticket, None, &name)) == ENDED {
            handle.free(env);
            return None;
        }
        Some(handle)
    };
    giving_handle(resume)
}
