import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.calltape.Calltape;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Hands work to threads that were waiting for it before the agent came. */
public final class HasOldPools {
  static final class Watched extends ThreadPoolExecutor {
    Watched() {
      super(1, 1, 0, MILLISECONDS, new LinkedBlockingQueue<>());
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable task) {}
  }

  static void beforeExecute(Thread namesake, Runnable ofNoPool) {}

  static void work(CountDownLatch done) {
    done.countDown();
  }

  public static void main(String[] args) {
    ThreadPoolExecutor[] pools = {
      new ThreadPoolExecutor(1, 1, 0, MILLISECONDS, new LinkedBlockingQueue<>()),
      new ThreadPoolExecutor(1, 1, 0, MILLISECONDS, new SynchronousQueue<>()),
      new ScheduledThreadPoolExecutor(1),
      new Watched()
    };
    for (ThreadPoolExecutor pool : pools) {
      pool.prestartCoreThread();
    }
    try {
      Arrays.stream(pools).forEach(pool -> System.out.println(recordedRuns(pool)));
    } finally {
      Arrays.stream(pools).forEach(ThreadPoolExecutor::shutdown);
    }
  }

  private static long recordedRuns(ThreadPoolExecutor pool) {
    CountDownLatch done = new CountDownLatch(1);
    Calltape.Block block =
        () -> {
          pool.execute(() -> work(done));
          done.await();
        };
    return Calltape.record("block", block).calls().to("HasOldPools.work").count();
  }
}
