//! Where a stream of Reactor's or RxJava's can carry the work of several requests.

/// Anybody may emit to its subscribers. What it subscribes to itself serves them all.
macro_rules! source {
    () => {
        source!("Subscriber", "Observer")
    };
    ($($interface:literal),+) => {
        concat!($(
            "* around:", $interface, "#onSubscribe( Streams.subscribing receiver\n",
            "* around:", $interface, "#onNext( Streams.signalling receiver\n",
            "* around:", $interface, "#onSuccess( Streams.signalling receiver\n",
            "* around:", $interface, "#onError( Streams.signalling receiver\n",
            "* around:", $interface, "#onComplete( Streams.signalling receiver\n",
        )+
        "connect( within Streams.connecting\n")
    };
}

/// It stands for one subscriber, which is told by a parent class that many operators have.
const LAST_ITEM: &str = "<init>( return Givings.awaited 0";
const LAST_ITEM_SOURCE: &str = "\
on around:complete( Runs.callingEachBack receiver
on around:onComplete( Runs.callingEachBack receiver
on around:onError( Runs.callingEachBack receiver";

/// Items can wait in it. Takes the method that gives it an owner, and those that go on with the items.
macro_rules! backlog {
    ($owned:literal $(, $method:literal)*) => {
        concat!(
            $owned, " Streams.made 0\n",
            "onNext( entry Streams.fed 0\n",
            "tryEmitNext( entry Streams.fed 0\n",
            "next( entry Streams.fed 0\n",
            $($method, " within Streams.catchingUp 0\n",)*
        )
    };
}

/// Another request may feed it while it runs.
const SCHEDULED: &str = concat!(
    backlog!("<init>( return", "run()V"),
    "run around:Subscriber#onNext( Streams.catchingUp 0\n",
    "run around:Subscriber#tryOnNext( Streams.catchingUp 0\n",
    "drain around:Observer#onNext( Streams.catchingUp 0",
);
const MAPPED: &str = backlog!("<init>( return", "innerComplete(", "innerError(", "innerSuccess(", "run()V");
const INNER: &str = "\
onComplete( around:drain( Streams.catchingUp receiver
onError( around:drain( Streams.catchingUp receiver";
const BUFFER: &str = backlog!("<init>( return", "request(");

/// It has one subscriber, which is mostly a listener, as of a pooled connection. So its items stay with their emitters.
const QUEUE: &str = backlog!("subscribe( entry", "request(");

pub fn of(class: &str) -> Option<&'static str> {
    let of_reactor = || of_reactor(class.strip_prefix("reactor.core.publisher.")?);
    of_reactor().or_else(|| of_rx_java(class.strip_prefix("io.reactivex.rxjava3.")?))
}

fn of_reactor(class: &str) -> Option<&'static str> {
    Some(match class.split_once('$').unwrap_or((class, "")) {
        ("SinkManyEmitterProcessor" | "EmitterProcessor", "") => concat!(source!(), backlog!("subscribe( entry")),
        ("SinkManyEmitterProcessor" | "EmitterProcessor", _) => {
            "drainParent( around:drain( Streams.catchingUp receiver"
        }
        ("FluxCreate", "BufferAsyncSink") => {
            concat!(source!(), backlog!("<init>( return", "onRequestedFromDownstream("))
        }
        ("FluxPublish" | "FluxReplay" | "FluxCreate", _) => source!(),
        ("SinkManyBestEffort" | "SinkManyReplayProcessor" | "DirectProcessor" | "ReplayProcessor", _) => source!(),
        ("SinkManyUnicast" | "UnicastProcessor", "") | ("FluxGroupBy", "UnicastGroupedFlux") => QUEUE,
        ("FluxOnBackpressureBuffer", "BackpressureBufferSubscriber") => BUFFER,
        ("FluxPublishOn", "PublishOnSubscriber" | "PublishOnConditionalSubscriber") => SCHEDULED,
        ("FluxConcatMap", "ConcatMapImmediate" | "ConcatMapDelayed")
        | ("FluxConcatMapNoPrefetch", "FluxConcatMapNoPrefetchSubscriber")
        | ("FluxFlatMap", "FlatMapMain")
        | ("FluxMergeSequential", "MergeSequentialMain") => MAPPED,
        ("FluxBufferTimeout", "BufferTimeoutSubscriber" | "BufferTimeoutWithBackpressureSubscriber") => {
            backlog!("<init>( return", "flushCallback(", "flush(")
        }
        _ => return None,
    })
}

fn of_rx_java(class: &str) -> Option<&'static str> {
    let (package, name) = class.rsplit_once('.')?;
    let (outer, inner) = name.split_once('$').unwrap_or((name, ""));
    let after = |kinds: &[&str]| kinds.iter().find_map(|kind| outer.strip_prefix(kind));
    let of_many = after(&["Observable", "Flowable"]).unwrap_or_default();
    let operator = after(&["Single", "Maybe", "Completable"]).unwrap_or(of_many);
    let maps = of_many.starts_with("ConcatMap") || of_many.starts_with("FlatMap");
    Some(match (package, outer) {
        ("subjects" | "processors", "AsyncSubject" | "AsyncProcessor") if inner.is_empty() => LAST_ITEM_SOURCE,
        ("subjects" | "processors", "AsyncSubject" | "AsyncProcessor") => LAST_ITEM,
        ("subjects" | "processors", _) if after(&["Unicast", "Serialized"]).is_some() => return None,
        ("subjects" | "processors", _) | ("internal.util", "NotificationLite") => source!(),
        _ if !package.starts_with("internal.operators.") => return None,
        _ if operator == "Cache" => concat!(source!(), "subscribeActual( around:subscribe( Streams.connecting"),
        _ if ["Create", "Publish", "Replay"].contains(&operator) => source!(),
        _ if inner.is_empty() || inner.contains("Remove") => return None,
        _ if maps && inner.contains("Inner") => INNER,
        _ if maps => MAPPED,
        _ if ["ObserveOn", "BufferTimed"].contains(&of_many) => SCHEDULED,
        (_, "FlowableOnBackpressureBuffer") => BUFFER,
        (_, "FlowableGroupBy") if inner == "State" => QUEUE,
        _ => return None,
    })
}
