package programs.async;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Tasks that ran, and tasks that never will, are collected as they are without the agent. */
public class Collected {
  static class Task implements Runnable {
    @Override
    public void run() {}
  }

  static List<WeakReference<Object>> handOff(ExecutorService pool) throws Exception {
    Task run = new Task();
    Task neverRun = new Task();
    Thread thread = new Thread(run);
    pool.execute(run);
    pool.submit(new Task()).get();
    thread.start();
    thread.join();
    boolean isDone = new CompletableFuture<Void>().thenRun(neverRun).isDone();
    System.out.println(isDone);
    return Arrays.asList(
        new WeakReference<>(run), new WeakReference<>(neverRun), new WeakReference<>(thread));
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    for (WeakReference<Object> task : handOff(pool)) {
      for (int tries = 0; tries < 100 && task.get() != null; tries++) {
        System.gc();
        Thread.sleep(10);
      }
      System.out.println(task.get() == null ? "collected" : "kept");
    }
    Steps.finish(pool);
  }
}
