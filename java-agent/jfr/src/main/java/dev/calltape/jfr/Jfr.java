package dev.calltape.jfr;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the JDK's flight recorder beside the tape. All of the work is done on a thread of its own,
 * so none is taken for the application's, and the interrupt of an application's thread breaks
 * nothing.
 *
 * <p>This class loads without {@code jdk.jfr}.
 */
public final class Jfr {
  /** Each harvest ends one of JFR's chunks, which takes a safepoint and some 100 KB of metadata. */
  private static final long HARVEST_INTERVAL_MS = 2000;

  private static final long PATIENCE_SECONDS = 30;

  private enum Task {
    FLUSH,
    STOP,
    EXIT
  }

  private static final class Order {
    final Task task;
    final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Order(Task task) {
      this.task = task;
    }
  }

  private final Sink sink;
  private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();
  private final CompletableFuture<String> started = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Thread exitHook = new Thread(() -> order(Task.EXIT), "calltape-jfr-exit");

  private Jfr(Sink sink) {
    this.sink = sink;
  }

  /**
   * Returns once the JDK's recorder runs. When the JVM exits, what is left reaches the sink from a
   * shutdown hook.
   *
   * @throws IllegalStateException with a line for the user, if this JVM cannot do it
   */
  public static Jfr start(Sink sink) {
    Jfr jfr = new Jfr(sink);
    Thread thread = new Thread(jfr::run, "calltape-jfr");
    thread.setDaemon(true);
    thread.start();
    Object refusal = await(jfr.started);
    if (!"".equals(refusal)) {
      jfr.orders.add(new Order(Task.STOP));
      throw new IllegalStateException(
          "jfr=true is ignored: "
              + (refusal == null ? "the JDK's recorder did not start" : refusal));
    }
    return jfr;
  }

  /** Returns once the sink has all that has happened so far. */
  public void flush() {
    order(Task.FLUSH);
  }

  /** The same, and it ends the JDK's recording. */
  public void stop() {
    order(Task.STOP);
  }

  private void order(Task task) {
    Order order = new Order(task);
    orders.add(order);
    if (await(CompletableFuture.anyOf(order.done, ended)) == null) {
      sink.problem("the JDK's recorder does not answer, so the JVM's latest activity is missing");
    }
  }

  /** Returns null if it takes too long. An interrupt stays pending. */
  private static @Nullable Object await(CompletableFuture<?> future) {
    boolean wasInterrupted = false;
    try {
      while (true) {
        try {
          return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
          wasInterrupted = true;
        } catch (ExecutionException | TimeoutException e) {
          return null;
        }
      }
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void run() {
    try (Harvester harvester = new Harvester(sink)) {
      Runtime.getRuntime().addShutdownHook(exitHook);
      started.complete("");
      serve(harvester);
    } catch (NoClassDefFoundError absent) {
      started.complete(
          "this JVM has no jdk.jfr; it needs JDK 8u262 or later, and with modules --add-modules jdk.jfr");
    } catch (Throwable e) {
      // Anything that escaped would be printed, or reach the application's handler.
      if (!started.complete("the JDK's recorder cannot start (" + sink.describe(e) + ")")) {
        sink.problem(
            "the JDK's recorder failed ("
                + sink.describe(e)
                + "), so the JVM's later activity is missing");
      }
    } finally {
      ended.complete(true);
      try {
        Runtime.getRuntime().removeShutdownHook(exitHook);
      } catch (IllegalStateException | SecurityException exitingOrDenied) {
        // The hook finds that there is nothing left to wait for.
      }
    }
  }

  private void serve(Harvester harvester) throws Exception {
    while (true) {
      Order order;
      try {
        order = orders.poll(HARVEST_INTERVAL_MS, TimeUnit.MILLISECONDS);
      } catch (InterruptedException notForUs) {
        continue;
      }
      boolean goesOn = harvester.harvest(order != null && order.task == Task.EXIT);
      if (!goesOn || (order != null && order.task != Task.FLUSH)) {
        return;
      }
      if (order != null) {
        order.done.complete(true);
      }
    }
  }
}
