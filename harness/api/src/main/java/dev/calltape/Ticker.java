package dev.calltape;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The thread of periodic events. It exists only while there are any. */
final class Ticker {
  private static final ScheduledThreadPoolExecutor EXECUTOR =
      new ScheduledThreadPoolExecutor(1, work -> daemon("calltape-periodic", work));

  static {
    EXECUTOR.setRemoveOnCancelPolicy(true);
    EXECUTOR.setKeepAliveTime(1, TimeUnit.SECONDS);
    EXECUTOR.allowCoreThreadTimeOut(true);
  }

  private Ticker() {}

  /** The agent starts no recording on a thread whose name begins with {@code calltape-}. */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  static Subscription every(Duration period, Runnable tick) {
    Runnable reporting =
        () -> {
          try {
            tick.run();
          } catch (RuntimeException | Error e) {
            // The executor would keep it to itself.
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
            throw e;
          }
        };
    ScheduledFuture<?> ticks =
        EXECUTOR.scheduleWithFixedDelay(reporting, 0, period.toNanos(), TimeUnit.NANOSECONDS);
    return () -> ticks.cancel(false);
  }
}
