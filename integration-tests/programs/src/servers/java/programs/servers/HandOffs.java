package programs.servers;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import io.netty.channel.DefaultEventLoop;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.reactive.function.client.WebClient;
import org.xnio.OptionMap;
import org.xnio.Xnio;
import org.xnio.XnioWorker;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;
import reactor.pool.Pool;
import reactor.pool.PoolBuilder;
import reactor.pool.PooledRef;

/**
 * Has many threads hand work to each library at once. Only requests with an even id are recorded.
 * Most workers start within the first. It prints the name of each way.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "CheckReturnValue"})
public final class HandOffs {
  private static final int REQUESTS = 40;
  private static final Semaphore DONE = new Semaphore(0);

  /** Pekko makes it. */
  public static final class Clerk extends AbstractActor {
    @Override
    public Receive createReceive() {
      return receiveBuilder().match(Integer.class, HandOffs::work).build();
    }
  }

  /** Spring makes it. */
  @EnableAsync
  public static class Mailer {
    @Async
    public void send(int id) {
      work(id);
    }
  }

  static int work(int id) {
    DONE.release();
    return id;
  }

  static void request(String way, int id, IntConsumer handOff) {
    handOff.accept(id);
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, IntConsumer> ways = new LinkedHashMap<>();
    addServers(ways);
    addReactive(ways);
    addCallbacks(ways);
    addOthers(ways);
    for (Map.Entry<String, IntConsumer> way : ways.entrySet()) {
      request(way.getKey(), 0, way.getValue());
      IntStream.range(1, REQUESTS).parallel().forEach(id -> send(way, id));
      DONE.acquire(REQUESTS);
      System.out.println(way.getKey());
    }
    System.exit(0);
  }

  private static void send(Map.Entry<String, IntConsumer> way, int id) {
    if (id % 2 == 0) {
      request(way.getKey(), id, way.getValue());
    } else {
      way.getValue().accept(id);
    }
  }

  private static void addServers(Map<String, IntConsumer> ways) throws Exception {
    DefaultEventLoop loop = new DefaultEventLoop();
    ways.put("Netty execute", id -> loop.execute(() -> work(id)));
    ways.put("Netty submit", id -> loop.submit(() -> work(id)));
    ways.put("Netty schedule", id -> loop.schedule(() -> work(id), 5, TimeUnit.MILLISECONDS));
    QueuedThreadPool jetty = new QueuedThreadPool(8, 1);
    jetty.start();
    ways.put("Jetty", id -> jetty.execute(() -> work(id)));
    XnioWorker undertow = Xnio.getInstance().createWorker(OptionMap.EMPTY);
    ways.put("Undertow worker", id -> undertow.execute(() -> work(id)));
    ways.put("Undertow I/O", id -> undertow.getIoThread().execute(() -> work(id)));
    Vertx vertx = Vertx.vertx();
    Context context = vertx.getOrCreateContext();
    vertx.eventBus().<Integer>consumer("work", message -> work(message.body()));
    ways.put("Vert.x runOnContext", id -> context.runOnContext(nothing -> work(id)));
    ways.put("Vert.x executeBlocking", id -> context.executeBlocking(() -> work(id)));
    ways.put("Vert.x event bus", id -> vertx.eventBus().send("work", id));
    ways.put("Vert.x timer", id -> vertx.setTimer(5, timer -> work(id)));
    ways.put("Vert.x future", id -> vertx.timer(5).onSuccess(nothing -> work(id)));
    Promise<Integer> shared = Promise.promise();
    Semaphore listeners = whenAllListen(() -> shared.complete(0));
    ways.put(
        "Vert.x shared future",
        id -> {
          shared.future().map(zero -> work(id));
          listeners.release();
        });
  }

  /** Within a request, the listeners that are not recorded would be calls of its own. */
  private static Semaphore whenAllListen(Runnable complete) {
    Semaphore listeners = new Semaphore(1 - REQUESTS);
    new Thread(
            () -> {
              listeners.acquireUninterruptibly();
              complete.run();
            })
        .start();
    return listeners;
  }

  private static void addReactive(Map<String, IntConsumer> ways) {
    Executor pool = Executors.newFixedThreadPool(2);
    Scheduler.Worker trampoline = Schedulers.fromExecutor(pool, true).createWorker();
    ways.put("Reactor parallel", id -> on(Schedulers.parallel(), id));
    ways.put("Reactor boundedElastic", id -> on(Schedulers.boundedElastic(), id));
    ways.put("Reactor worker", id -> trampoline.schedule(() -> work(id)));
    var computation = io.reactivex.rxjava3.schedulers.Schedulers.computation();
    var worker = io.reactivex.rxjava3.schedulers.Schedulers.from(pool).createWorker();
    ways.put("RxJava", id -> Single.just(id).observeOn(computation).subscribe(HandOffs::work));
    ways.put("RxJava worker", id -> worker.schedule(() -> work(id)));
  }

  private static void on(Scheduler scheduler, int id) {
    Mono.just(id).hide().publishOn(scheduler).subscribe(HandOffs::work);
  }

  /** Two connections serve all requests, so most are sent when another has ended. */
  private static void addCallbacks(Map<String, IntConsumer> ways) {
    BlockingQueue<MonoSink<Object>> sinks = new LinkedBlockingQueue<>();
    Flux.interval(Duration.ofMillis(1))
        .mapNotNull(tick -> sinks.poll())
        .subscribe(it -> it.success(0));
    ways.put("Mono.create", id -> Mono.create(sinks::add).subscribe(zero -> work(id)));

    ways.put("Reactor cache", sharing(Mono::cache, sinks));
    ways.put(
        "Reactor cacheInvalidateIf", sharing(it -> it.cacheInvalidateIf(zero -> false), sinks));
    ways.put(
        "Reactor cacheInvalidateWhen",
        sharing(it -> it.cacheInvalidateWhen(zero -> Mono.never()), sinks));
    ways.put("Reactor share", sharing(Mono::share, sinks));
    ways.put("Reactor Sinks.one", sharing(HandOffs::throughSink, sinks));

    Pool<String> single = PoolBuilder.from(Mono.just("it")).sizeBetween(0, 1).buildPool();
    Mono<Long> pause = Mono.delay(Duration.ofMillis(2));
    ways.put(
        "Reactor pool", id -> single.withPoolable(it -> pause.thenReturn(work(id))).subscribe());

    ways.put("Reactor pool, freed by a request", freedByEvenIds());

    Mono<String> lateBody = Mono.just("tea").delayElement(Duration.ofMillis(2));
    int port =
        HttpServer.create()
            .host("127.0.0.1")
            .handle((request, response) -> response.sendHeaders().sendString(lateBody))
            .bindNow()
            .port();
    ConnectionProvider pool =
        ConnectionProvider.builder("two").maxConnections(2).pendingAcquireMaxCount(-1).build();
    WebClient client =
        WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(HttpClient.create(pool)))
            .baseUrl("http://127.0.0.1:" + port)
            .build();
    ways.put(
        "WebClient request",
        id ->
            client
                .post()
                .body(Mono.fromCallable(() -> "order " + work(id)), String.class)
                .retrieve()
                .bodyToMono(String.class)
                .subscribe());
    ways.put(
        "WebClient status",
        id -> client.get().exchangeToMono(response -> Mono.just(work(id))).subscribe());
    ways.put(
        "WebClient body",
        id -> client.get().retrieve().bodyToMono(String.class).subscribe(body -> work(id)));
  }

  /** The last recorded request to come gives the object back, so that all get it in turn. */
  private static IntConsumer freedByEvenIds() {
    Pool<String> pool = PoolBuilder.from(Mono.just("it")).sizeBetween(0, 1).buildPool();
    PooledRef<String> held = pool.acquire().block();
    AtomicInteger recorded = new AtomicInteger();
    return id -> {
      pool.withPoolable(it -> Mono.just(work(id))).subscribe();
      if (id % 2 == 0 && recorded.incrementAndGet() == REQUESTS / 2) {
        held.release().subscribe();
      }
    };
  }

  /** The first request sets the source going, which ends when all have subscribed. */
  private static IntConsumer sharing(
      UnaryOperator<Mono<Object>> share, BlockingQueue<MonoSink<Object>> due) {
    AtomicReference<MonoSink<Object>> sink = new AtomicReference<>();
    Mono<Object> shared = share.apply(Mono.create(sink::set));
    AtomicInteger subscribers = new AtomicInteger();
    return id -> {
      shared.subscribe(zero -> work(id));
      if (subscribers.incrementAndGet() == REQUESTS) {
        due.add(sink.get());
      }
    };
  }

  private static Mono<Object> throughSink(Mono<Object> source) {
    Sinks.One<Object> sink = Sinks.one();
    AtomicBoolean isStarted = new AtomicBoolean();
    return sink.asMono()
        .doOnSubscribe(
            subscription -> {
              if (!isStarted.getAndSet(true)) {
                source.subscribe(sink::tryEmitValue);
              }
            });
  }

  private static void addOthers(Map<String, IntConsumer> ways) {
    ActorRef clerk = ActorSystem.create().actorOf(Props.create(Clerk.class));
    ways.put("Pekko", id -> clerk.tell(id, ActorRef.noSender()));

    ListeningExecutorService pool =
        MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));
    Executor inOrder = MoreExecutors.newSequentialExecutor(pool);
    ways.put("Guava sequential", id -> inOrder.execute(() -> work(id)));
    ways.put(
        "Guava transform", id -> Futures.transform(pool.submit(() -> id), HandOffs::work, pool));
    ways.put(
        "Guava whenAllComplete",
        id ->
            Futures.whenAllComplete(pool.submit(() -> id), pool.submit(() -> id))
                .call(() -> work(id), pool));
    SettableFuture<Integer> shared = SettableFuture.create();
    Semaphore listeners = whenAllListen(() -> shared.set(0));
    ways.put(
        "Guava listener",
        id -> {
          shared.addListener(() -> work(id), MoreExecutors.directExecutor());
          listeners.release();
        });

    AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext();
    ThreadPoolTaskExecutor decorated = new ThreadPoolTaskExecutor();
    decorated.setTaskDecorator(task -> () -> task.run());
    spring.registerBean(ThreadPoolTaskExecutor.class, () -> decorated);
    spring.register(Mailer.class);
    spring.refresh();
    ways.put("Spring @Async", spring.getBean(Mailer.class)::send);
  }
}
