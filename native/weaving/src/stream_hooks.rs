//! Where a stream of Reactor's or RxJava's can carry the work of several requests.

/// Takes the end of the name of the subscribers' interface.
macro_rules! signals {
    ($($type:literal),+) => {
        concat!($(
            "* around:", $type, "#onSubscribe( Streams.subscribing receiver\n",
            "* around:", $type, "#onNext( Streams.signalling receiver\n",
            "* around:", $type, "#onSuccess( Streams.signalling receiver\n",
            "* around:", $type, "#onError( Streams.signalling receiver\n",
            "* around:", $type, "#onComplete( Streams.signalling receiver\n",
        )+)
    };
}

/// Anybody may emit to its subscribers. A sink for only one is left out: that is mostly a listener, as of a pooled connection.
const SOURCE: &str = signals!("Subscriber", "Observer");

/// It stands for one subscriber, which is told by a parent class that many operators have.
const LAST_ITEM: &str = "<init>( return Givings.awaited 0";
const LAST_ITEM_SOURCE: &str = "\
on around:complete( Runs.callingEachBack receiver
on around:onComplete( Runs.callingEachBack receiver
on around:onError( Runs.callingEachBack receiver";

/// Takes the methods in which an operator goes on with the items that have waited in it, or for it.
macro_rules! backlog {
    ($($method:literal),+) => {
        concat!("<init>( return Streams.made 0\n", $($method, " within Streams.catchingUp 0\n",)+)
    };
}

const SCHEDULED: &str = backlog!("run()V");
const MAPPED: &str = backlog!("innerComplete(", "innerError(", "innerSuccess(", "run()V");

pub fn of(class: &str) -> Option<&'static str> {
    let of_reactor = || of_reactor(class.strip_prefix("reactor.core.publisher.")?);
    of_reactor().or_else(|| of_rx_java(class.strip_prefix("io.reactivex.rxjava3.")?))
}

fn of_reactor(class: &str) -> Option<&'static str> {
    Some(match class.split_once('$').unwrap_or((class, "")) {
        ("FluxPublish" | "FluxReplay" | "FluxCreate", _) => SOURCE,
        ("SinkManyBestEffort" | "SinkManyEmitterProcessor" | "SinkManyReplayProcessor", _) => SOURCE,
        ("DirectProcessor" | "EmitterProcessor" | "ReplayProcessor", _) => SOURCE,
        ("FluxPublishOn", "PublishOnSubscriber" | "PublishOnConditionalSubscriber") => SCHEDULED,
        ("FluxConcatMap", "ConcatMapImmediate" | "ConcatMapDelayed")
        | ("FluxConcatMapNoPrefetch", "FluxConcatMapNoPrefetchSubscriber")
        | ("FluxFlatMap", "FlatMapMain")
        | ("FluxMergeSequential", "MergeSequentialMain") => MAPPED,
        ("FluxBufferTimeout", "BufferTimeoutSubscriber" | "BufferTimeoutWithBackpressureSubscriber") => {
            backlog!("flushCallback(", "flush(")
        }
        _ => return None,
    })
}

fn of_rx_java(class: &str) -> Option<&'static str> {
    let (package, name) = class.rsplit_once('.')?;
    let (outer, inner) = name.split_once('$').unwrap_or((name, ""));
    let kinds = ["Observable", "Flowable", "Single", "Maybe", "Completable"];
    let operator = kinds.iter().find_map(|kind| outer.strip_prefix(kind)).unwrap_or_default();
    Some(match (package, outer) {
        ("subjects" | "processors", "AsyncSubject" | "AsyncProcessor") if inner.is_empty() => LAST_ITEM_SOURCE,
        ("subjects" | "processors", "AsyncSubject" | "AsyncProcessor") => LAST_ITEM,
        ("subjects" | "processors", _) if outer.starts_with("Unicast") || outer.starts_with("Serialized") => {
            return None;
        }
        ("subjects" | "processors", _) | ("internal.util", "NotificationLite") => SOURCE,
        _ if !package.starts_with("internal.operators.") => return None,
        _ if ["Cache", "Create", "Publish", "Replay"].contains(&operator) => SOURCE,
        _ if inner.is_empty() || inner.contains("Inner") || inner.contains("Remove") => return None,
        _ if operator == "ObserveOn" || operator == "BufferTimed" => SCHEDULED,
        _ if operator.starts_with("ConcatMap") => MAPPED,
        _ => return None,
    })
}
