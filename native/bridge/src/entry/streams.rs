//! The native methods behind the probe's `Streams`. Those that return a handle give zero for none.

use calltape_format::event::HandOffKind;
use calltape_jvm::{Class, Env, Object};
use jni::sys::JNINativeMethod;

use super::handles::{Lent, Owned};
use super::links::{giving_handle, scoped};
use super::natives::natives;
use super::sessions::in_session;
use crate::events::{Handle, Work};
use crate::threads::Source;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"ownStream" (long, JObject, boolean) -> void => own_stream,
        c"feedStream" (long, JObject) -> void => feed_stream,
        c"signal" (long, JObject, JThread) -> long => signal,
        c"catchUp" (long, JObject, JThread) -> long => catch_up,
    }
}

/// The request that is being served, if any, owns that part of a stream.
extern "system" fn own_stream<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, part: Object<'a>, is_subscriber: bool) {
    in_session(None, |session| {
        let (exchange, mut link) = (handle.with(Handle::exchange)??, None);
        if is_subscriber && !exchange.is_answered() {
            handle.event(env, |thread| link = thread.link(HandOffKind::Stage));
        }
        let links = (!env.is_throwing()).then_some(&session.context.links)?;
        let owned = links.streams.own(env, links.key(env, part), exchange, link);
        owned.is_none().then(|| session.context.note_full_table());
        owned
    });
}

extern "system" fn feed_stream<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, part: Object<'a>) {
    in_session(None, |session| {
        let (served, work) = handle.with(|it| (it.exchange(), it.work))?;
        let links = (served.is_some() || work == Work::Stray).then_some(&session.context.links)?;
        links.streams.other_owner(env, links.key(env, part), served.as_ref()).map(|owner| owner.share())
    });
}

extern "system" fn signal<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    subscriber: Object<'a>,
    thread: Object<'a>,
) -> Owned {
    giving_handle(|context| {
        let (links, served) = (&context.links, outer.with(Handle::exchange).flatten());
        let key = (!links.streams.is_empty()).then(|| links.key(env, subscriber))?;
        let owner = links.streams.other_owner(env, key, served.as_ref())?;
        let handle = match owner.take_link() {
            Some(link) => Handle { work: Work::Signal, ..Handle::of_branch(env, context, thread, link) },
            None => served.map(|_| Handle::of_task(env, context, thread, Source::Backlog))?,
        };
        scoped(env, handle, subscriber, outer)
    })
}

extern "system" fn catch_up<'a>(
    env: Env<'a>,
    _: Class<'a>,
    outer: Lent<'_>,
    operator: Object<'a>,
    thread: Object<'a>,
) -> Owned {
    giving_handle(|context| {
        let (links, served) = (&context.links, outer.with(Handle::exchange)??);
        (!links.streams.is_only_for(env, links.key(env, operator), &served)).then_some(())?;
        scoped(env, Handle::of_task(env, context, thread, Source::Backlog), operator, outer)
    })
}
