package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * The first request starts the consumer that answers them all: a {@code thread}, a {@code task}, or
 * one that takes {@code batches}. With {@code pool}, each has a task that borrows an object.
 */
public final class OnOwnQueue {
  private static final BlockingQueue<HttpExchange> WAITING = new LinkedBlockingQueue<>();
  private static final BlockingQueue<Object> IDLE = new LinkedBlockingQueue<>();
  private static final Executor TASKS = Executors.newSingleThreadExecutor();
  private static final AtomicBoolean HAS_CLERK = new AtomicBoolean();

  static void handle(String way, HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    if (way.equals("pool")) {
      TASKS.execute(() -> borrow(exchange));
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

  /** It does so after the answer. The first makes the object. */
  static void borrow(HttpExchange exchange) {
    int id = Orders.idOf(exchange.getRequestURI().getPath());
    OnJdk.send(exchange, 202);
    Object idle = IDLE.poll();
    Orders.accept(id);
    IDLE.add(idle == null ? new Object() : idle);
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> handle(arguments[0], exchange));
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
