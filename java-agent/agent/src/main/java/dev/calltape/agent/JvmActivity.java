package dev.calltape.agent;

import dev.calltape.jfr.Jfr;
import dev.calltape.jfr.Sink;
import dev.calltape.probe.Control;
import org.jspecify.annotations.Nullable;

/**
 * For {@code jfr=true}: what the native library calls to run the JDK's flight recorder beside it.
 */
final class JvmActivity {
  private static volatile @Nullable Jfr running;

  private JvmActivity() {}

  static void start() {
    try {
      running = Jfr.start(new ToTape());
    } catch (IllegalStateException refused) {
      Control.problem(String.valueOf(refused.getMessage()));
    } catch (SecurityException denied) {
      Control.problem("jfr=true is ignored: " + StartupException.reason(denied));
    }
  }

  static void flush() {
    Jfr jfr = running;
    if (jfr != null) {
      jfr.flush();
    }
  }

  static void stop() {
    Jfr jfr = running;
    running = null;
    if (jfr != null) {
      jfr.stop();
    }
  }

  private static final class ToTape implements Sink {
    @Override
    public void activity(
        String name,
        long startUnixNs,
        long durationNs,
        long threadId,
        String threadName,
        String[] fieldNames,
        byte[] kinds,
        long[] numbers,
        @Nullable String[] texts,
        String[] frames,
        int[] lines) {
      Control.activity(
          name,
          startUnixNs,
          durationNs,
          threadId,
          threadName,
          fieldNames,
          kinds,
          numbers,
          texts,
          frames,
          lines);
    }

    @Override
    public void problem(String line) {
      Control.problem(line);
    }

    @Override
    public String describe(Throwable failure) {
      String denial = Permissions.explain(failure);
      return denial != null ? denial : failure.toString();
    }
  }
}
