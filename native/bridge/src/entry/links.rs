//! The native methods behind the probe's `Tasks` and `Requests`. Those that return a handle give zero for none; the
//! probe makes it the thread's, until it is left.

use std::sync::Arc;

use calltape_format::event::HandOffKind;
use jni_sys::JNINativeMethod;

use super::events::{Ref, method_id, operand};
use super::handles::{self, ENDED, event, with_handle};
use super::in_session;
use super::parameters::StringParameter;
use crate::capture::Capture;
use crate::handle::{Handle, Strand};
use crate::jvm::{Class, Env, Object, Weak};
use crate::links::{self, Arrival, Link, Tenancy, Traceparent, completions};
use crate::session::Session;
use crate::start::{Origin, Source, ThreadName};

pub fn natives() -> [JNINativeMethod; 11] {
    super::natives! {
        c"handOff" c"(JLjava/lang/Object;I)V" => hand_off,
        c"withdraw" c"(Ljava/lang/Object;Z)V" => withdraw,
        c"fail" c"(JLjava/lang/Object;Ljava/lang/Object;Ljava/lang/Thread;)V" => fail,
        c"nest" c"(JLjava/lang/Object;I)Z" => nest,
        c"isLinked" c"(Ljava/lang/Object;)Z" => is_linked,
        c"follow" c"(JLjava/lang/Object;Ljava/lang/Thread;)J" => follow,
        c"leave" c"(JLjava/lang/Object;Z)Z" => leave,
        c"suspendable" c"(JIJLjava/lang/Object;Ljava/lang/Object;Ljava/lang/Thread;)J" => suspendable,
        c"resume" c"(JLjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Thread;)J" => resume,
        c"send" c"(JLjava/lang/String;)Ljava/lang/String;" => send,
        c"serve" c"(JLjava/lang/Object;Ljava/lang/String;Ljava/lang/Thread;)J" => serve,
    }
}

fn is_scope(env: Env<'_>, handle: i64, task: Object<'_>) -> bool {
    with_handle(handle, |handle| handle.scope.as_ref().is_some_and(|scope| scope.is(env, task))) == Some(true)
}

fn branch<'a>(env: Env<'a>, session: &'static Session, link: Link, thread: Object<'a>) -> Handle {
    serving(env, session, link, thread, None)
}

/// The handle for a task that has been handed off.
fn taken_up<'a>(env: Env<'a>, session: &'static Session, task: Object<'a>, thread: Object<'a>) -> Option<Handle> {
    let (link, running) = session.take_link(env, task)?;
    let mut handle = branch(env, session, link, thread);
    handle.running = running;
    Some(handle)
}

fn serving<'a>(
    env: Env<'a>,
    session: &'static Session,
    link: Link,
    thread: Object<'a>,
    serves: Option<Traceparent>,
) -> Handle {
    let thread = ThreadName::of(&Capture::new(env, session), thread);
    Handle::new(session, Some(Origin { thread, source: Source::Branch(link), serves }))
}

fn scoped(env: Env<'_>, handle: Handle, scope: Object<'_>, outer: i64) -> Option<i64> {
    Some(handles::publish(handle.within(outer, Some(Weak::to(env, scope)?))))
}

fn inline_link(env: Env<'_>, handle: i64) -> Option<Link> {
    let mut link = None;
    event(env, handle, |thread| link = thread.link(HandOffKind::Inline));
    link.filter(|_| !env.is_throwing())
}

extern "system" fn hand_off<'a>(env: Env<'a>, _: Class<'a>, handle: i64, task: Object<'a>, kind: i32) {
    let kind = HandOffKind::try_from(kind).unwrap_or_default();
    if kind != HandOffKind::Repeat || is_scope(env, handle, task) {
        event(env, handle, |thread| {
            if kind != HandOffKind::Thread || links::is_work(env, thread.capture.session) {
                thread.hand_off(task, kind);
            }
        });
    }
}

extern "system" fn withdraw<'a>(env: Env<'a>, _: Class<'a>, task: Object<'a>, is_newest: bool) {
    in_session(None, |session| {
        let (tasks, key) = (&session.links.tasks, session.key(env, task));
        let (ticket, _) = if is_newest { tasks.newest(env, key) } else { tasks.oldest(env, key) }?;
        tasks.remove(env, ticket)
    });
}

extern "system" fn fail<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    task: Object<'a>,
    thrown: Object<'a>,
    thread: Object<'a>,
) {
    in_session(None, |session| {
        let describe = || Capture::new(env, session).describe(Some(thrown));
        if is_scope(env, handle, task) {
            let thrown = describe()?;
            return Some(event(env, handle, |thread| _ = thread.fail_unseen(thrown)));
        }
        let (link, thrown) = (session.take_spent_link(env, task)?, describe()?);
        let last_run = handles::publish(branch(env, session, link, thread));
        event(env, last_run, |thread| {
            thread.fail_unseen(thrown);
            thread.end_branch();
        });
        handles::free(env, last_run);
        None
    });
}

/// Returns whether the handle is this task's.
extern "system" fn nest<'a>(env: Env<'a>, _: Class<'a>, handle: i64, task: Object<'a>, change: i32) -> bool {
    is_scope(env, handle, task)
        && with_handle(handle, |it| it.nested = it.nested.saturating_add_signed(change)).is_some()
}

/// Asked first, so that a thread that runs no linked task is given no thread-local.
extern "system" fn is_linked<'a>(env: Env<'a>, _: Class<'a>, task: Object<'a>) -> bool {
    in_session(false, |session| {
        !session.links.tasks.is_empty() && session.links.tasks.oldest(env, session.key(env, task)).is_some()
    })
}

extern "system" fn follow<'a>(env: Env<'a>, _: Class<'a>, outer: i64, task: Object<'a>, thread: Object<'a>) -> i64 {
    in_session(None, |session| scoped(env, taken_up(env, session, task, thread)?, task, outer)).unwrap_or(0)
}

/// Returns whether the handle was this task's, and must be released. Null stands for any task.
extern "system" fn leave<'a>(env: Env<'a>, _: Class<'a>, handle: i64, task: Ref<'a>, suspends: bool) -> bool {
    let is_it = |it: &Handle| {
        it.scope.as_ref().is_some_and(|scope| task.is_none_or(|task| it.nested == 0 && scope.is(env, task)))
    };
    let found = with_handle(handle, |it| is_it(it).then_some(it.tenancy.is_some()));
    let Some(is_coroutine) = found.flatten() else { return false };
    event(env, handle, |thread| if is_coroutine { thread.leave_coroutine(suspends) } else { thread.end_branch() });
    true
}

extern "system" fn suspendable<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    method: i32,
    receiver_bits: i64,
    receiver: Ref<'a>,
    continuation: Object<'a>,
    thread: Object<'a>,
) -> i64 {
    let mut arrival = Arrival::Unrecorded;
    event(env, handle, |it| arrival = it.arrive(method_id(method), operand(receiver_bits, receiver), continuation));
    let arrive = |session: &'static Session| match arrival {
        _ if env.is_throwing() => None,
        Arrival::Unrecorded => None,
        Arrival::SameCoroutine(completion) => announce(env, handle, completion).and(None),
        Arrival::FirstCall(completion) => become_coroutine(env, handle, completion).and(None),
        Arrival::FromPlainCode(completion) => {
            let inner = handles::publish(branch(env, session, inline_link(env, handle)?, thread).within(handle, None));
            become_coroutine(env, inner, completion);
            Some(inner)
        }
    };
    in_session(None, arrive).unwrap_or(0)
}

/// For a handle whose recording has not begun.
fn become_coroutine<'a>(env: Env<'a>, handle: i64, completion: Object<'a>) -> Option<()> {
    with_handle(handle, |it| {
        let thread = it.strand.state.awaited_thread()?.clone();
        it.tenancy = Some(Box::new(Tenancy::first(std::mem::take(&mut it.strand), &thread)));
        Some(())
    })??;
    let depth = announce(env, handle, completion);
    with_handle(handle, |it| it.tenancy.iter_mut().for_each(|tenancy| tenancy.first_depth = depth))
}

fn announce<'a>(env: Env<'a>, handle: i64, completion: Object<'a>) -> Option<u32> {
    let coroutine = with_handle(handle, |it| it.tenancy.as_ref().map(|tenancy| Arc::clone(&tenancy.coroutine)))??;
    let mut depth = None;
    event(env, handle, |thread| depth = Some(thread.announce_suspend_call(completion, &coroutine)));
    depth
}

/// Ends the calls that waited to give this continuation a result, and takes up the coroutine that it belongs to.
extern "system" fn resume<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: i64,
    scope: Object<'a>,
    continuation: Object<'a>,
    result: Ref<'a>,
    thread: Object<'a>,
) -> i64 {
    let resume = |session: &'static Session| {
        if let Some(handle) = taken_up(env, session, continuation, thread) {
            return scoped(env, handle, scope, outer);
        }
        let (calls, capture) = (&session.links.suspend_calls, Capture::new(env, session));
        let name = (!calls.is_empty()).then(|| ThreadName::of(&capture, thread))?;
        let hand_off = |strand: &mut Strand| {
            handles::in_lane(Capture::new(env, session), strand, None, |thread| thread.link(HandOffKind::Inline))?
        };
        let tenant = |coroutine| Handle::tenant(session, Tenancy::next(coroutine, &name, hand_off));
        while let Some((ticket, coroutine)) = calls.newest(env, session.key(env, continuation)) {
            let (result, handle) = (capture.describe(result)?, handles::publish(tenant(coroutine)));
            event(env, handle, |thread| {
                thread.resume(ticket, Some(result), &name);
                thread.leave_coroutine(false);
            });
            calls.remove(env, ticket);
            handles::free(env, handle);
            (!env.is_throwing()).then_some(())?;
        }
        let (ticket, coroutine) =
            completions(&capture, continuation).skip(1).find_map(|it| calls.newest(env, session.key(env, it)))?;
        let handle = scoped(env, tenant(coroutine), scope, outer)?;
        if event(env, handle, |thread| thread.resume(ticket, None, &name)) == ENDED {
            handles::free(env, handle);
            return None;
        }
        Some(handle)
    };
    in_session(None, resume).unwrap_or(0)
}

/// Returns the header to add, or null.
extern "system" fn send<'a>(env: Env<'a>, _: Class<'a>, handle: i64, header: StringParameter<'a>) -> Ref<'a> {
    let mut added = None;
    event(env, handle, |thread| added = thread.send(header.if_any(env, 2 * Traceparent::LENGTH).as_deref()));
    env.new_string(&added.filter(|_| !env.is_throwing())?)
}

/// For a request that a recording thread serves.
extern "system" fn serve<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: i64,
    request: Object<'a>,
    header: StringParameter<'a>,
    thread: Object<'a>,
) -> i64 {
    let serve = |session: &'static Session| {
        let serves = Some(header.traceparent(env)?);
        scoped(env, serving(env, session, inline_link(env, outer)?, thread, serves), request, outer)
    };
    in_session(None, serve).unwrap_or(0)
}
