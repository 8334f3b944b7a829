package programs.async;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class Pools {
  private static final Runnable SHARED = () -> Steps.step(2);

  static void submitShared(ExecutorService pool, String why) {
    pool.execute(SHARED);
  }

  static int fail() {
    throw new IllegalStateException("nobody asks");
  }

  static void recorded(ExecutorService pool, ExecutorService closed) throws Exception {
    Future<Integer> first = pool.submit(() -> Steps.step(1));
    first.get();
    submitShared(pool, "once");
    submitShared(pool, "twice");
    Future<Integer> unread = pool.submit(Pools::fail);
    while (!unread.isDone()) {
      Thread.sleep(1);
    }
    closed.execute(SHARED);
  }

  public static void main(String[] args) throws Exception {
    // Its thread starts during the recording.
    ExecutorService pool = Executors.newFixedThreadPool(1, Steps.named("pool"));
    ExecutorService closed =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Steps.named("closed"),
            (task, full) -> {});
    closed.shutdown();
    recorded(pool, closed);
    pool.execute(SHARED);
    pool.execute(() -> Steps.step(99));
    Steps.finish(pool);
  }
}
