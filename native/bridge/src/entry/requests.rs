//! The native methods behind the probe's `Requests`, `Serving` and `Served`.

use std::sync::Arc;

use calltape_jvm::{Class, Env, Object, StringParameter, Weak};
use jni::sys::JNINativeMethod;

use super::handles::{Lent, SERVED_HERE, UNKNOWN_REQUEST};
use super::links::{is_scope, scoped};
use super::natives::{Ref, natives, operand};
use super::sessions::in_session;
use crate::events::{Context, Handle, label};
use crate::threads::{Exchange, Link, Ticket, Traceparent};

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"send" (long, JString) -> JString => send,
        c"serves" (long, JObject, JObject, JString, JString, JString) -> void => serves,
        c"enterRequest" (long, JObject) -> boolean => enter_request,
        c"goOnServing" (long, JObject, JObject, JThread) -> long => go_on_serving,
        c"leaveRequest" (long, JObject, long, JObject) -> boolean => leave_request,
        c"givesWay" (long) -> boolean => gives_way,
        c"passOver" (JObject, boolean) -> void => pass_over,
        c"answer" (JObject, int, JString) -> void => answer,
        c"forgetRequest" (JObject) -> void => forget_request,
    }
}

/// Returns the header to add, or null.
extern "system" fn send<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, header: StringParameter<'a>) -> Ref<'a> {
    let mut added = None;
    handle.event(env, |thread| added = thread.send(header.if_any(env, Traceparent::MOST_READ).as_deref()));
    env.new_string(&added.filter(|_| !env.is_throwing())?)
}

/// For a recording that has not begun: its thread serves this request.
extern "system" fn serves<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    key: Object<'a>,
    key_until_answer: Ref<'a>,
    method: StringParameter<'a>,
    path: StringParameter<'a>,
    header: StringParameter<'a>,
) {
    in_session((), |session| {
        let context = session.context;
        let known = context.links.request(env, key).map(|(_, exchange)| exchange).filter(|it| !it.is_passed_over());
        let exchange = known.unwrap_or_else(|| {
            let served = label::of(context, method.if_any(env, label::MOST_READ), &path.start(env, label::MOST_READ));
            let traceparent = header.if_any(env, Traceparent::MOST_READ).and_then(|it| Traceparent::parse(&it));
            let exchange = Arc::new(Exchange::new(served, traceparent));
            file(env, context, key, Arc::clone(&exchange));
            let ticket = key_until_answer.and_then(|key| file(env, context, key, Arc::clone(&exchange)));
            ticket.into_iter().for_each(|ticket| _ = exchange.until_answer.set(ticket));
            exchange
        });
        handle.with(|handle| handle.own.state.serve(exchange));
    });
}

fn file(env: Env<'_>, context: &Context, key: Object<'_>, exchange: Arc<Exchange>) -> Option<Ticket> {
    let ticket = context.links.requests.insert(env, context.links.key(env, key), exchange);
    if ticket.is_none() {
        context.note_full_table();
    }
    ticket
}

/// Otherwise the handle must be released.
extern "system" fn enter_request<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, scope: Object<'a>) -> bool {
    let mut has_begun = false;
    handle.with(|handle| handle.scope = Weak::to(env, scope));
    handle.event(env, |thread| has_begun = thread.enter_request());
    has_begun
}

/// Returns the handle of a branch, [`SERVED_HERE`], [`UNKNOWN_REQUEST`], or zero if nothing more of it is recorded.
extern "system" fn go_on_serving<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    key: Object<'a>,
    scope: Object<'a>,
    thread: Object<'a>,
) -> i64 {
    in_session(UNKNOWN_REQUEST, |session| {
        let Some((_, exchange)) = session.context.links.request(env, key) else { return UNKNOWN_REQUEST };
        if exchange.is_callers || outer.with(|it| it.serves(&exchange)) == Some(true) {
            return SERVED_HERE;
        }
        let Some(link) = Link::resuming(exchange) else { return 0 };
        scoped(env, Handle::of_branch(env, session.context, thread, link), scope, outer)
            .map_or(0, |it| it.into_number())
    })
}

/// Returns whether the handle was this scope's, and must be released.
extern "system" fn leave_request<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    scope: Object<'a>,
    bits: i64,
    thrown: Ref<'a>,
) -> bool {
    let is_it = is_scope(env, handle, scope);
    if is_it {
        handle.event(env, |thread| thread.leave_request(operand!(bits, thrown)));
    }
    is_it
}

/// Whether a request that its thread turns to is none of this recording's. A call that serves one itself keeps it.
extern "system" fn gives_way(_: Env<'_>, _: Class<'_>, handle: Lent<'_>) -> bool {
    handle.with(|it| it.is_worker() || it.exchange().is_some()) == Some(true)
}

/// So that it is not considered again when the server comes back to it.
extern "system" fn pass_over<'a>(env: Env<'a>, _: Class<'a>, key: Object<'a>, is_callers: bool) {
    in_session(None, |session| file(env, session.context, key, Arc::new(Exchange::passed_over(is_callers))));
}

extern "system" fn answer<'a>(env: Env<'a>, _: Class<'a>, key: Object<'a>, status: i32, of_grpc: StringParameter<'a>) {
    in_session(None, |session| {
        let (context, recorder) = (session.context, session.catalog.recorder);
        let (_, exchange) = context.links.request(env, key)?;
        exchange.until_answer.get().and_then(|&ticket| context.links.requests.remove(env, ticket));
        let of_grpc = of_grpc.if_any(env, label::MOST_READ);
        let status = of_grpc.as_deref().map_or(status as u32, label::status_for_grpc);
        for (ending, answer) in exchange.answer(status, of_grpc.unwrap_or_default(), recorder) {
            if !context.watch.keeps(&ending, Some(answer)) {
                recorder.discard(ending.trunk);
            }
        }
        Some(())
    });
}

extern "system" fn forget_request<'a>(env: Env<'a>, _: Class<'a>, key: Object<'a>) {
    in_session((), |session| {
        let links = &session.context.links;
        while links.request(env, key).and_then(|(ticket, _)| links.requests.remove(env, ticket)).is_some() {}
    });
}
