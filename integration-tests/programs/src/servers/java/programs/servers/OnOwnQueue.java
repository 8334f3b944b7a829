package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * The first request starts the consumer that answers them all: a {@code thread}, a {@code task}, or
 * one that takes {@code batches}. In the other ways, each has a task that uses a queue for itself.
 */
public final class OnOwnQueue {
  private static final BlockingQueue<HttpExchange> WAITING = new LinkedBlockingQueue<>();
  private static final BlockingQueue<Object> KEPT = new LinkedBlockingQueue<>();
  private static final Executor TASKS = Executors.newSingleThreadExecutor();
  private static final AtomicBoolean HAS_CLERK = new AtomicBoolean();
  private static CompletableFuture<Void> gate = new CompletableFuture<>();

  static void handle(String way, HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    if (!List.of("thread", "task", "batches").contains(way)) {
      TASKS.execute(() -> goOnAfterAnswer(way, exchange));
      return;
    }
    WAITING.add(exchange);
    if (HAS_CLERK.getAndSet(true)) {
      return;
    }
    switch (way) {
      case "thread" -> new Thread(OnOwnQueue::answerAll).start();
      case "task" -> TASKS.execute(OnOwnQueue::answerAll);
      default -> TASKS.execute(OnOwnQueue::answerBatches);
    }
  }

  static void answer(HttpExchange exchange) {
    OnJdk.send(exchange, Orders.price(Orders.idOf(exchange.getRequestURI().getPath())));
  }

  static void answerAll() {
    try {
      while (true) {
        answer(WAITING.take());
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void answerBatches() {
    while (true) {
      List<HttpExchange> batch = new ArrayList<>();
      WAITING.drainTo(batch);
      batch.forEach(OnOwnQueue::answer);
      LockSupport.parkNanos(5_000_000);
    }
  }

  static void goOnAfterAnswer(String way, HttpExchange exchange) {
    int id = Orders.idOf(exchange.getRequestURI().getPath());
    OnJdk.send(exchange, 202);
    switch (way) {
      case "pool" -> borrow(id);
      case "log" -> keepNewest(id);
      case "helper" -> walk(id);
      default -> meetTheNext(id);
    }
  }

  /** The first makes the object. */
  static void borrow(int id) {
    Object idle = KEPT.poll();
    Orders.accept(id);
    KEPT.add(idle == null ? new Object() : idle);
  }

  static void keepNewest(int id) {
    KEPT.add("order " + id);
    while (KEPT.size() > 1) {
      KEPT.poll();
    }
    Orders.accept(id);
  }

  static void walk(int first) {
    Queue<Integer> ids = new ArrayDeque<>(List.of(first));
    int id = ids.remove();
    perform(() -> Orders.accept(id));
  }

  static void perform(Runnable step) {
    step.run();
  }

  /** Its stage runs within the next request, and takes what that has put. */
  static void meetTheNext(int id) {
    KEPT.add("order " + id);
    gate.complete(null);
    gate = new CompletableFuture<>();
    KEPT.clear();
    CompletableFuture<Void> unused = gate.thenRun(() -> takeAndAccept(id));
  }

  static void takeAndAccept(int id) {
    KEPT.poll();
    Orders.accept(id);
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> handle(arguments[0], exchange));
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
