package programs.threads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * As many virtual threads as its argument says sleep inside nested calls, and come back
 * interrupted.
 */
public final class VirtualThreads {
  public static void main(String[] args) {
    AtomicInteger interrupted = new AtomicInteger();
    Runnable pause =
        () -> {
          Thread.interrupted();
          java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
          Thread.currentThread().interrupt();
        };
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int index = 0; index < Integer.parseInt(args[0]); index++) {
        int number = index;
        threads.execute(
            () -> {
              Work.outer(number, pause);
              interrupted.addAndGet(Thread.interrupted() ? 1 : 0);
            });
      }
    }
    System.out.println(interrupted + " are still interrupted");
  }
}
