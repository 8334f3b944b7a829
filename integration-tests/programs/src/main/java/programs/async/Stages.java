package programs.async;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class Stages {
  static int sum(int a, int b) {
    return a + b;
  }

  static int fail(int number) {
    throw new IllegalStateException("stage " + number);
  }

  static int recover(Throwable failure) {
    return -1;
  }

  /** None of its stages can run before it has returned. */
  static CompletableFuture<Integer> chain(
      CompletableFuture<Integer> source, CompletableFuture<Integer> other, ExecutorService pool) {
    return source
        .thenApply(Steps::step)
        .thenApplyAsync(Steps::step, pool)
        .thenCombine(other, Stages::sum)
        .thenCompose(number -> CompletableFuture.supplyAsync(() -> Steps.step(number), pool))
        .applyToEither(new CompletableFuture<>(), Stages::fail)
        .exceptionally(Stages::recover)
        .handleAsync((number, failure) -> Steps.step(number), pool);
  }

  static int common() {
    return CompletableFuture.supplyAsync(() -> Steps.step(100)).join();
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor(Steps.named("pool"));
    CompletableFuture<Integer> source = new CompletableFuture<>();
    CompletableFuture<Integer> other = new CompletableFuture<>();
    CompletableFuture<Integer> last = chain(source, other, pool);
    other.complete(10);
    source.complete(1);
    System.out.println(last.get() + " " + common());
    Steps.finish(pool);
  }
}
