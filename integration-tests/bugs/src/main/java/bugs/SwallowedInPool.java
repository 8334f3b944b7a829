package bugs;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An invoice is never sent, and nothing is logged: nobody asks the task's future. */
public final class SwallowedInPool {
  static void send(String amount) {
    try {
      System.out.println("sent " + Integer.parseInt(amount));
    } catch (NumberFormatException e) {
      throw new IllegalStateException("cannot send the invoice", e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  public static void main(String[] args) {
    ExecutorService pool =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new ThreadPoolExecutor.CallerRunsPolicy());
    // With its one thread busy, the pool runs further tasks on the thread that submits them.
    Semaphore done = new Semaphore(0);
    pool.execute(done::acquireUninterruptibly);
    pool.submit(() -> send("12"));
    pool.submit(() -> send("12,50"));
    done.release();
    pool.shutdown();
  }
}
