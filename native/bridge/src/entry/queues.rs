//! The native methods behind the probe's `Queues`.

use calltape_jvm::{Class, Env, Object};
use jni::sys::JNINativeMethod;

use super::executors::retire_if;
use super::handles::Lent;
use super::natives::{Ref, natives};
use super::sessions::in_session;
use crate::events::{Handle, Work};
use crate::threads::{Dealing, Put, holds};

/// Such a put is filed too, so that its take is not linked to a later put of the same object.
const UNRECORDED: i64 = -1;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"putting" (long, JObject, JObject) -> long => putting,
        c"put" (long, JObject, JObject, long, boolean) -> void => put,
        c"took" (long, JObject, JObject) -> boolean => took,
    }
}

/// Returns the number of the put, [`UNRECORDED`], or zero if it is not filed.
extern "system" fn putting<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    queue: Object<'a>,
    item: Object<'a>,
) -> i64 {
    // An executor's queue is followed by its tasks.
    if handle.with(|it| it.is_giving()) == Some(true) {
        return 0;
    }
    let mut trunk = None;
    handle.possible_event(env, |thread| trunk = thread.may_note_queue().then(|| thread.emitter.recording.trunk()));
    in_session(0, |session| {
        let (links, served) = (&session.context.links, handle.with(Handle::exchange).flatten());
        let queue_hash = links.key(env, queue).hash;
        handle.with(|it| it.last_queue = Some((queue_hash, Dealing::Put)));
        let is_return = served.is_some_and(|it| it.queues.lock().put_on(queue_hash));
        let serial = links.queues.put(env, links.key_in_queue(env, queue, item), trunk, is_return);
        (serial.is_none() && trunk.is_some()).then(|| session.context.note_full_table());
        serial.map_or(0, |serial| if trunk.is_some() { serial as i64 } else { UNRECORDED })
    })
}

extern "system" fn put<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    queue: Object<'a>,
    item: Object<'a>,
    serial: i64,
    has_succeeded: bool,
) {
    if !has_succeeded {
        in_session((), |session| {
            let links = &session.context.links;
            links.queues.withdraw(env, links.key_in_queue(env, queue, item));
        });
    } else if serial != UNRECORDED {
        note_queue(env, handle, serial as u64, item, false);
    }
}

fn note_queue<'a>(env: Env<'a>, handle: Lent<'_>, serial: u64, item: Object<'a>, is_taken: bool) {
    handle.possible_event(env, |thread| {
        thread.values.reader.describe(Some(item)).into_iter().for_each(|it| thread.note_queue(serial, it, is_taken));
    });
}

/// Also on a thread that does not record, so that a later take of the same object is not linked to this put. Returns
/// whether the handle must be released.
extern "system" fn took<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, queue: Object<'a>, item: Ref<'a>) -> bool {
    let served = handle.with(Handle::exchange).flatten();
    let (mut put, mut queue_hash) = (None, 0);
    in_session((), |session| {
        let links = &session.context.links;
        queue_hash = links.key(env, queue).hash;
        put = item.and_then(|item| links.queues.take(env, links.key_in_queue(env, queue, item)));
    });
    let has_fed = served.as_ref().is_some_and(|it| it.queues.lock().take_from(queue_hash));
    let Some(item) = item else { return false };
    if let Some(put) = put {
        put.trunk.into_iter().for_each(|_| note_queue(env, handle, put.serial, item, true));
        note_tasks_within(env, handle, item, put);
    }
    // The first request may have started the consumer that serves them all.
    let serves_others = |handle: &mut Handle| {
        let earlier = handle.last_queue.filter(|(last, _)| *last == queue_hash).map(|(_, dealing)| dealing);
        handle.last_queue = Some((queue_hash, earlier.unwrap_or(Dealing::Take)));
        let (Some(served), is_thread) = (served, handle.work == Work::WholeThread) else { return false };
        match (put, earlier) {
            (None, _) => is_thread && served.is_answered(),
            (Some(put), _) if put.is_return || put.trunk == Some(handle.own.recording.trunk()) => false,
            _ if is_thread => true,
            // A task may also borrow an object, trim a log, or wait for replies.
            _ if !handle.is_worker() => false,
            (_, Some(Dealing::Put)) => false,
            (Some(Put { trunk: None, .. }), None) => false,
            _ => has_fed || served.is_answered(),
        }
    };
    !env.is_throwing() && retire_if(env, handle, serves_others)
}

/// They are the putter's, wherever the worker goes on to run them.
fn note_tasks_within<'a>(env: Env<'a>, handle: Lent<'_>, item: Object<'a>, put: Put) {
    let note = |it: &mut Handle| {
        let (context, trunk) = (it.context, it.own.recording.trunk());
        let note_if_task = |held| {
            if context.catalog.jdk.is_task(env, held) {
                context.links.note_queued(env, held, trunk, put.trunk == Some(trunk));
            }
            false
        };
        (it.is_worker() && !put.is_return).then(|| note_if_task(item) || holds(context.reader(env), item, note_if_task))
    };
    in_session(None, |_| handle.with_memory_hidden(note)?);
    env.resume_stop();
}
