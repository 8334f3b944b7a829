//! Where a chain of Reactor's or Vert.x's waits for a callback, which is no task, and where it goes on.

/// `Mono.create` makes a callback part of a chain. Reactor Netty's client gets its responses so.
const SINK: &str = "\
<init>( return Givings.awaited 0
success( within Runs.callingBack 0
error( within Runs.callingBack 0";

/// It stands for one subscriber of a `Mono` that several share.
const SUBSCRIBER: &str = "<init>( return Givings.awaited 0";

/// Takes the methods that tell each of those.
macro_rules! shared_source {
    ($($method:literal),+) => {
        concat!($(
            $method, " around:complete( Runs.callingEachBack receiver\n",
            $method, " around:error( Runs.callingEachBack receiver\n",
            $method, " around:onComplete( Runs.callingEachBack receiver\n",
            $method, " around:onError( Runs.callingEachBack receiver\n",
        )+)
    };
}

const BODY: &str = "\
subscribe( entry Givings.awaitedBody 0
onInboundComplete( within Runs.callingBack 0
onInboundError( within Runs.callingBack 0";

/// On a new connection, a request is sent when that has become active.
const SENDER: &str = "\
<init>( return Givings.awaited 0
onStateChange( around:subscribe( Runs.callingBack 0";

/// A request that waits for a pooled connection is sent by whoever gives one back.
const BORROWER: &str = "\
<init>( return Givings.awaited 0
onNext( within Runs.lending 0";

/// The same in the pool that R2DBC uses.
const POOLS_BORROWER: &str = "\
<init>( return Givings.awaited 0
deliver( within Runs.lending 0
fail( within Runs.lending 0";

/// Vert.x 4 has two methods for what is one in 5.
const FUTURE: &str = "\
* around:Completable#complete( Runs.callingBack receiver
* around:Listener#onSuccess( Runs.callingBack receiver
* around:Listener#onFailure( Runs.callingBack receiver";

pub fn of(class: &str) -> Option<&'static str> {
    match class.strip_prefix("io.vertx.core.impl.future.") {
        Some("FutureImpl") => Some("addListener( entry Givings.awaited 1"),
        Some("FutureBase" | "FutureImpl$ListenerArray") => Some(FUTURE),
        _ => of_reactor(class),
    }
}

fn of_reactor(class: &str) -> Option<&'static str> {
    Some(match class.strip_prefix("reactor.")? {
        "pool.AbstractPool$Borrower" => POOLS_BORROWER,
        "netty.channel.FluxReceive" => BODY,
        "netty.http.client.HttpClientConnect$HttpIOHandlerObserver" => SENDER,
        "netty.resources.DefaultPooledConnectionProvider$DisposableAcquire" => BORROWER,
        class => return of_core(class.strip_prefix("core.publisher.")?),
    })
}

fn of_core(class: &str) -> Option<&'static str> {
    Some(match class {
        "MonoCreate$DefaultSink" | "MonoCreate$DefaultMonoSink" => SINK,
        "MonoCacheTime$CacheMonoSubscriber"
        | "MonoCacheInvalidateIf$CacheMonoSubscriber"
        | "MonoCacheInvalidateWhen$CacheMonoSubscriber"
        | "NextProcessor$NextInner"
        | "SinkOneMulticast$NextInner"
        | "SinkEmptyMulticast$VoidInner" => SUBSCRIBER,
        "MonoCacheTime$CoordinatorSubscriber" => shared_source!("signalCached("),
        "MonoCacheInvalidateIf$CoordinatorSubscriber" | "MonoCacheInvalidateWhen$CoordinatorSubscriber" => {
            shared_source!("onNext(", "onError(", "onComplete(", "cacheLoad")
        }
        "NextProcessor" | "SinkOneMulticast" | "SinkEmptyMulticast" => shared_source!("tryEmit"),
        _ => return None,
    })
}
