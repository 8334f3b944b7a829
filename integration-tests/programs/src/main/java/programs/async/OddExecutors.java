package programs.async;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class OddExecutors {
  private static final Runnable SHARED = () -> Steps.step(2);

  static void complete(CompletableFuture<Integer> source) {
    source.complete(1);
    Steps.step(10);
  }

  static void sameThread() {
    CompletableFuture<Integer> source = new CompletableFuture<>();
    CompletableFuture<Integer> last = source.thenApplyAsync(Steps::step, task -> task.run());
    complete(source);
    System.out.println(last.join());
  }

  static void submit(ExecutorService pool, String fate) {
    pool.execute(SHARED);
  }

  public static void main(String[] args) throws Exception {
    sameThread();
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Steps.named("pool"),
            new ThreadPoolExecutor.DiscardOldestPolicy());
    CompletableFuture<Void> gate = new CompletableFuture<>();
    pool.execute(gate::join);
    submit(pool, "removed");
    pool.remove(SHARED);
    submit(pool, "discarded");
    submit(pool, "run");
    gate.complete(null);
    Steps.finish(pool);
  }
}
