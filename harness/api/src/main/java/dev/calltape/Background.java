package dev.calltape;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The library's own threads. That of periodic events exists only while there are any. */
final class Background {
  private static final ScheduledThreadPoolExecutor TICKER =
      new ScheduledThreadPoolExecutor(1, work -> thread("calltape-periodic", work));

  static {
    TICKER.setRemoveOnCancelPolicy(true);
    TICKER.setKeepAliveTime(1, TimeUnit.SECONDS);
    TICKER.allowCoreThreadTimeOut(true);
  }

  private Background() {}

  /** The agent starts no recording on a thread whose name begins with {@code calltape-}. */
  static Thread thread(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Until it is closed or throws. */
  static Subscription every(Duration period, Runnable tick) {
    Runnable reporting =
        () -> {
          if (!runReporting(tick)) {
            throw new CancellationException();
          }
        };
    ScheduledFuture<?> ticks =
        TICKER.scheduleWithFixedDelay(reporting, 0, period.toNanos(), TimeUnit.NANOSECONDS);
    return () -> ticks.cancel(false);
  }

  /** Returns false if the user's code threw. */
  static boolean runReporting(Runnable callback) {
    try {
      callback.run();
      return true;
    } catch (RuntimeException | Error e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      return false;
    }
  }
}
