package dev.calltape.probe;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the agent asks of the native library. The native methods are documented in its {@code
 * entry/control.rs}.
 */
public final class Control {
  /** Until then, and if the agent cannot start, no other native method may be called. */
  static volatile boolean isStarted;

  /** Whether this is the runtime's copy of the probe, and not the agent's. */
  static final boolean IS_AHEAD_OF_TIME = !Control.class.getName().startsWith("java.");

  private Control() {}

  /**
   * Loaded from here, the library belongs to the boot loader: it is never unloaded, and JDK 24+
   * does not warn.
   */
  public static void load(String path) {
    System.load(path);
  }

  /**
   * Initialises what the probes use, since a class whose initialiser overflows the stack is broken
   * for good. It takes the classes whose plans may be those of an earlier tape.
   */
  public static void warmUp(Class<?>[] loaded) {
    Events.exit(0, 0, null);
    BusyProbe.exit(0, 0, null);
    Steps.at(0, 0);
    LoopSteps.threw(Loops.of(0, 0, 0, 0));
    Standby.isAsleep();
    Counts.warmUp();
    RecordingCount.openCount();
    Recordings.swap(0);
    Values.warmUp(loaded);
    Tasks.idle();
    Handles.proposed(null);
    Scopes.leave(Givings.nothing());
    Runs.running(Queues.taking(null));
    Serving.label(0);
    isStarted = true;
    new Throwable().setStackTrace(new Throwable().getStackTrace());
  }

  /** Like the next, it is called by the native library. */
  static long heapUsed() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  static long heapLimit() {
    return Runtime.getRuntime().maxMemory();
  }

  /** Overflows the stack now unless it has room for this many small frames. */
  public static long requireStack(int frames) {
    return descend(frames, 1, 2, 3, 4);
  }

  private static long descend(int frames, long a, long b, long c, long d) {
    return frames == 0 ? 0 : descend(frames - 1, b, c, d, a) + a * b + c * d;
  }

  /**
   * Whether a loader's classes can call the probe. Finding out runs the loader's code, which is not
   * recorded.
   */
  static boolean isVisibleTo(ClassLoader loader) {
    long recording = Recordings.swap(0);
    try {
      return Class.forName(Probe.class.getName(), false, loader) == Probe.class;
    } catch (ClassNotFoundException | LinkageError | RuntimeException refused) {
      return false;
    } finally {
      Recordings.swap(recording);
    }
  }

  /** Keeps the calls that the work makes out of this thread's recording. */
  public static <T> T unrecorded(Supplier<T> work) {
    long recording = Recordings.swap(0);
    try {
      return work.get();
    } finally {
      Recordings.swap(recording);
    }
  }

  public static native boolean start(
      String argument,
      String properties,
      String mainClass,
      String launcherClass,
      String agentJar,
      String buildId,
      String cacheDirectory,
      byte @Nullable [] tables);

  /** Lets recordings start, and takes commands. */
  public static native void begin(@Nullable Class<?> jvmActivity);

  public static native void reportTo(@Nullable String file);

  public static native void problem(String line);

  public static native void activity(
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
      int[] lines);

  public static native boolean weaveFromNowOn(
      Class<?> weavers, ClassLoader systemLoader, ClassLoader platformLoader, boolean isLate);

  public static native boolean recordsFieldsOf(String className);
}
