package programs.async;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Each request has a run of the same task object, on the thread that it is named after. */
public final class SharedTasks {
  private static final Runnable FLUSH = SharedTasks::flush;

  /** It refuses its first task. */
  static final class Box {
    private int offers;
    private Runnable waiting = () -> {};

    boolean submit(Runnable task) {
      waiting = task;
      return ++offers > 1;
    }

    void work() {
      waiting.run();
    }
  }

  static String flush() {
    return Thread.currentThread().getName();
  }

  static void request(String thread, Runnable work) {
    work.run();
  }

  static void callBack() {
    Deque<Runnable> callbacks = new ArrayDeque<>();
    callbacks.add(FLUSH);
    while (!callbacks.isEmpty()) {
      callbacks.remove().run();
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    ExecutorService pool = Executors.newSingleThreadExecutor(work -> new Thread(work, "pool"));
    Semaphore gate = new Semaphore(0);
    pool.execute(gate::acquireUninterruptibly);
    request("pool", () -> pool.execute(FLUSH));
    request("main", () -> FLUSH.run());
    request("pool", () -> pool.execute(SharedTasks::callBack));
    gate.release();
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.HOURS);

    Box box = new Box();
    request("none", () -> box.submit(FLUSH));
    request("box", () -> box.submit(FLUSH));
    new Thread(box::work, "box").start();
  }
}
