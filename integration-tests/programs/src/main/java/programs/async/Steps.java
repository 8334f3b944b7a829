package programs.async;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** What the tasks do, and the pools that run them. */
final class Steps {
  private Steps() {}

  static int step(int number) {
    return number + 1;
  }

  static ThreadFactory named(String name) {
    return task -> new Thread(task, name);
  }

  static void finish(ExecutorService pool) throws InterruptedException {
    pool.shutdown();
    System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
  }
}
