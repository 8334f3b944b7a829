package programs.async;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** Executors that hand one task to several others. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class FanOut {
  private static final ExecutorService FIRST = pool("first");
  private static final ExecutorService SECOND = pool("second");

  static final class ToPools implements Executor {
    @Override
    public void execute(Runnable task) {
      FIRST.execute(task);
      SECOND.submit(task);
    }
  }

  static final class Full implements Executor {
    @Override
    public void execute(Runnable task) {
      throw new RejectedExecutionException();
    }
  }

  static final class ToExecutors implements Executor {
    @Override
    public void execute(Runnable task) {
      try {
        new Full().execute(task);
      } catch (RejectedExecutionException isFull) {
        new ToPools().execute(task);
        new ToPools().execute(task);
      }
    }
  }

  private static ExecutorService pool(String name) {
    return Executors.newSingleThreadExecutor(work -> new Thread(work, name));
  }

  static void work(int id) {}

  static void request(int id, Executor executor) {
    executor.execute(() -> work(id));
  }

  public static void main(String[] arguments) throws InterruptedException {
    request(1, new ToPools());
    request(2, new ToExecutors());
    for (ExecutorService pool : new ExecutorService[] {FIRST, SECOND}) {
      pool.shutdown();
      pool.awaitTermination(1, TimeUnit.HOURS);
    }
  }
}
