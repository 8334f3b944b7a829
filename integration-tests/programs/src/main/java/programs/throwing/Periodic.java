package programs.throwing;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A periodic task that dies in a run that is no longer recorded, and a task of the JDK's. */
public final class Periodic {
  private static int runs;

  static void poll() {
    if (++runs == 12) {
      throw new IllegalStateException("dead");
    }
  }

  static Future<?> schedule(ScheduledExecutorService timer) {
    timer.submit(Optional.empty()::get);
    return timer.scheduleAtFixedRate(Periodic::poll, 0, 1, TimeUnit.MILLISECONDS);
  }

  public static void main(String[] arguments) throws InterruptedException {
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
    try {
      schedule(timer).get();
    } catch (ExecutionException e) {
      System.out.println("run " + runs + " threw");
    }
    timer.shutdown();
  }
}
