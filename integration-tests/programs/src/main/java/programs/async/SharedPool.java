package programs.async;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** All requests are under way before the pool runs the first. */
public class SharedPool {
  private static final int REQUESTS = 10_000;
  private static final int CLIENTS = 8;

  static CompletableFuture<Integer> request(int number, ExecutorService pool) {
    return CompletableFuture.supplyAsync(() -> load(number), pool)
        .thenApplyAsync(SharedPool::store, pool);
  }

  static int load(int number) {
    return number;
  }

  static int store(int number) {
    return number;
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    for (int thread = 0; thread < 4; thread++) {
      pool.execute(gate::join);
    }
    Collection<CompletableFuture<Integer>> answers = new ConcurrentLinkedQueue<>();
    IntStream.range(0, REQUESTS)
        .forEach(number -> clients.execute(() -> answers.add(request(number, pool))));
    Steps.finish(clients);
    gate.complete(null);
    System.out.println(answers.stream().mapToInt(CompletableFuture::join).sum());
    Steps.finish(pool);
  }
}
