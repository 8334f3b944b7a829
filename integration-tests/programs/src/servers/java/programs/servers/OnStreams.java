package programs.servers;

import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.processors.BehaviorProcessor;
import io.reactivex.rxjava3.processors.FlowableProcessor;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.subjects.AsyncSubject;
import io.reactivex.rxjava3.subjects.BehaviorSubject;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.ReplaySubject;
import io.reactivex.rxjava3.subjects.SingleSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServer;

/**
 * Each round of requests shares one stream. In the first rounds they subscribe to it, and each gets
 * two items for {@code accept}. In the others they emit their ids, which a listener passes to
 * {@code answer}.
 */
@SuppressWarnings("CheckReturnValue")
public final class OnStreams {
  private static final int ROUND = 4;
  private static final List<IntFunction<Publisher<?>>> WAYS = new ArrayList<>();
  private static final Sinks.Many<Integer> HEARD_LATER =
      Sinks.many().multicast().directBestEffort();
  private static final Countdown HEARD = new Countdown();

  static final class Countdown {
    final CompletableFuture<Integer> end = new CompletableFuture<>();
    private final AtomicInteger count = new AtomicInteger();

    void tick() {
      if (count.incrementAndGet() == ROUND) {
        end.complete(0);
      }
    }

    Mono<Integer> ended() {
      return Mono.fromFuture(end, true);
    }
  }

  /** The last request to subscribe emits. */
  private static void subscribers(Publisher<Integer> shared, Runnable emit) {
    AtomicInteger count = new AtomicInteger();
    Mono<Integer> arrive =
        Mono.fromRunnable(
            () -> {
              if (count.incrementAndGet() == ROUND) {
                emit.run();
              }
            });
    WAYS.add(id -> Flux.merge(Flux.from(shared).take(2).map(item -> Orders.accept(id)), arrive));
  }

  private static Runnable twice(IntConsumer emit) {
    return () -> List.of(1, 2).forEach(emit::accept);
  }

  private static void ofSink(Sinks.Many<Integer> sink) {
    subscribers(sink.asFlux(), twice(sink::tryEmitNext));
  }

  private static void ofOperator(Function<Flux<Integer>, Publisher<Integer>> share) {
    Sinks.Many<Integer> sink = Sinks.many().unicast().onBackpressureBuffer();
    subscribers(share.apply(sink.asFlux()), twice(sink::tryEmitNext));
  }

  private static void ofSubject(
      Subject<Integer> subject, UnaryOperator<Observable<Integer>> share) {
    subscribers(
        share.apply(subject).toFlowable(BackpressureStrategy.BUFFER), twice(subject::onNext));
  }

  private static void ofProcessor(FlowableProcessor<Integer> processor) {
    subscribers(processor, twice(processor::onNext));
  }

  private static void ofSingle(Single<Integer> single, Runnable emit) {
    subscribers(single.flattenAsFlowable(item -> List.of(item, item)), emit);
  }

  private static void addSubscribers() {
    ofSink(Sinks.many().multicast().directBestEffort());
    ofSink(Sinks.many().multicast().onBackpressureBuffer());
    ofSink(Sinks.many().replay().all());
    ofOperator(Flux::share);
    ofOperator(Flux::cache);
    List<FluxSink<Integer>> sinks = new CopyOnWriteArrayList<>();
    subscribers(Flux.create(sinks::add), twice(item -> sinks.forEach(sink -> sink.next(item))));

    // Each request has a source of its own, which emits as soon as it is connected.
    List<FluxSink<Integer>> inner = new CopyOnWriteArrayList<>();
    subscribers(
        Flux.defer(() -> Flux.range(0, 1).hide().share())
            .flatMap(zero -> Flux.<Integer>create(inner::add)),
        twice(item -> inner.forEach(sink -> sink.next(item))));

    ofSubject(PublishSubject.create(), it -> it);
    ofSubject(BehaviorSubject.create(), it -> it);
    ofSubject(ReplaySubject.create(), it -> it);
    ofSubject(PublishSubject.create(), Observable::share);
    ofSubject(PublishSubject.create(), Observable::cache);
    ofSubject(PublishSubject.create(), it -> it.replay().autoConnect());
    ofProcessor(PublishProcessor.create());
    ofProcessor(BehaviorProcessor.create());
    SingleSubject<Integer> single = SingleSubject.create();
    ofSingle(single, () -> single.onSuccess(1));
    SingleSubject<Integer> cached = SingleSubject.create();
    ofSingle(cached.cache(), () -> cached.onSuccess(1));
    AsyncSubject<Integer> last = AsyncSubject.create();
    ofSingle(last.lastOrError(), () -> Observable.just(1).subscribe(last));
  }

  /** The listener gets no further than the first id until all have been emitted. */
  private static void emitters(IntConsumer emit, BiConsumer<Countdown, IntConsumer> listen) {
    Countdown emitted = new Countdown();
    Countdown handled = new Countdown();
    listen.accept(emitted, id -> handle(id, handled));
    WAYS.add(id -> emitInTurn(emit, id, emitted).then(handled.ended()));
  }

  private static synchronized Mono<Void> emitInTurn(IntConsumer emit, int id, Countdown emitted) {
    emit.accept(id);
    emitted.tick();
    return Mono.empty();
  }

  private static void handle(int id, Countdown handled) {
    Orders.answer(id, 200);
    handled.tick();
  }

  private interface Listener {
    Publisher<?> of(Flux<Integer> ids, Countdown emitted, IntConsumer handle);
  }

  private static void ofListener(Listener listener) {
    Sinks.Many<Integer> sink = Sinks.many().unicast().onBackpressureBuffer();
    emitters(
        sink::tryEmitNext,
        (emitted, handle) -> Flux.from(listener.of(sink.asFlux(), emitted, handle)).subscribe());
  }

  /** The first request to emit subscribes it. */
  private static void ofLateListener(Sinks.Many<Integer> sink, Listener listener) {
    Queue<Flux<?>> unsubscribed = new ArrayDeque<>();
    emitters(
        id -> {
          Optional.ofNullable(unsubscribed.poll()).ifPresent(Flux::subscribe);
          sink.tryEmitNext(id);
        },
        (emitted, handle) ->
            unsubscribed.add(Flux.from(listener.of(sink.asFlux(), emitted, handle))));
  }

  private static Mono<Integer> slowly(int id, Countdown emitted, IntConsumer handle) {
    handle.accept(id);
    return emitted.ended();
  }

  private static void addEmitters() {
    var waiting = io.reactivex.rxjava3.schedulers.Schedulers.io();
    ofListener(
        (ids, emitted, handle) ->
            ids.publishOn(Schedulers.boundedElastic())
                .map(id -> slowly(id, emitted, handle).block()));
    ofListener((ids, emitted, handle) -> ids.concatMap(id -> slowly(id, emitted, handle)));
    ofListener((ids, emitted, handle) -> ids.concatMap(id -> slowly(id, emitted, handle), 8));
    ofListener((ids, emitted, handle) -> ids.flatMap(id -> slowly(id, emitted, handle), 1));
    ofListener(
        (ids, emitted, handle) ->
            ids.bufferTimeout(100, Duration.ofMillis(200))
                .doOnNext(batch -> batch.forEach(handle::accept)));
    ofListener(
        (ids, emitted, handle) ->
            Observable.fromPublisher(ids)
                .observeOn(waiting)
                .map(id -> slowly(id, emitted, handle).block())
                .toFlowable(BackpressureStrategy.BUFFER));
    ofListener(
        (ids, emitted, handle) ->
            Observable.fromPublisher(ids)
                .concatMap(id -> Observable.fromPublisher(slowly(id, emitted, handle)))
                .toFlowable(BackpressureStrategy.BUFFER));
    ofListener(
        (ids, emitted, handle) ->
            ids.groupBy(id -> "all")
                .flatMap(group -> group.concatMap(id -> slowly(id, emitted, handle))));
    ofListener(
        (ids, emitted, handle) ->
            Flowable.fromPublisher(ids).flatMap(id -> slowly(id, emitted, handle), 1));
    ofListener(
        (ids, emitted, handle) ->
            Observable.fromPublisher(ids)
                .concatMapDelayError(id -> Observable.fromPublisher(slowly(id, emitted, handle)))
                .toFlowable(BackpressureStrategy.BUFFER));
    Listener inTurn = (ids, emitted, handle) -> ids.concatMap(id -> slowly(id, emitted, handle));
    ofLateListener(Sinks.many().unicast().onBackpressureBuffer(), inTurn);
    ofLateListener(
        Sinks.many().unicast().onBackpressureBuffer(),
        (ids, emitted, handle) ->
            ids.publishOn(Schedulers.boundedElastic())
                .map(id -> slowly(id, emitted, handle).block()));
    ofLateListener(
        Sinks.many().multicast().directBestEffort(),
        (ids, emitted, handle) -> ids.doOnNext(handle::accept).share());
    WAYS.add(id -> emitInTurn(HEARD_LATER::tryEmitNext, id, new Countdown()).then(HEARD.ended()));
  }

  static Mono<Void> serve(int id) {
    if (id == 0) {
      // It outlives its request.
      HEARD_LATER.asFlux().subscribe(later -> handle(later, HEARD));
    }
    return Flux.from(WAYS.get(id / ROUND).apply(id)).then();
  }

  public static void main(String[] arguments) throws Exception {
    addSubscribers();
    addEmitters();
    HttpServer server =
        HttpServer.create().handle((request, response) -> serve(Orders.idOf(request.uri())));
    Orders.serveOn(server.host("127.0.0.1").port(0).bindNow().port());
  }
}
