package dev.calltape.probe;

import dev.calltape.agent.FirstCall;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/** Which threads are recording. A recording is a handle to a few words of native memory. */
final class Recordings {
  /**
   * How many threads have a recording. Not volatile, so that the JIT can merge the reads of inlined
   * methods: a thread only needs to see its own recording, and every write after its own counts
   * that one.
   */
  static int open;

  /** Holds one element: the handle, or zero. An array keeps no class loader alive. */
  private static final ThreadLocal<long[]> HANDLE = new ThreadLocal<>();

  /**
   * By method id. Races only lose an entry, and then the native library is asked again. A new array
   * makes all be asked again.
   */
  private static boolean[] neverStarts = new boolean[0];

  /**
   * Spares one recording thread the look-up in {@link #HANDLE}. Only that thread can find itself
   * here, and it has then written both fields itself.
   */
  private static @Nullable Thread first;

  private static long firstHandle;

  /** On {@link Standby}, no event tells a thread that its recording has been stopped. */
  private static boolean haveRested;

  private Recordings() {}

  @ForceInline
  static long current() {
    if (first == Thread.currentThread()) {
      return firstHandle;
    }
    long[] handle = HANDLE.get();
    return handle == null ? 0 : handle[0];
  }

  /** Like {@link #current}, once the handles from before a stop have been released. */
  @DontInline
  static long live() {
    while (Bridge.hasStopped(current())) {
      end();
    }
    return current();
  }

  @ForceInline
  static long currentOrStartedBy(int method, @Nullable Object self) {
    try {
      long recording = open == 0 ? 0 : method < 0 && haveRested ? live() : current();
      return recording != 0 || method >= 0 || neverStarts(method) ? recording : start(method, self);
    } catch (OutOfMemoryError noRoomForThreadState) {
      return 0;
    }
  }

  /**
   * Goes back to the handle that this one has put aside, if any. It is forgotten before it is
   * freed, so an overflow in between can only leak it.
   */
  @DontInline
  static void end() {
    long recording = swap(Bridge.outerOf(current()));
    count(-1);
    Bridge.release(recording);
  }

  /** Replaces this thread's handle, and returns the old one. */
  static long swap(long recording) {
    long[] handle = HANDLE.get();
    if (handle == null) {
      handle = new long[1];
      HANDLE.set(handle);
    }
    long old = handle[0];
    handle[0] = recording;
    if (first == Thread.currentThread()) {
      // Pools and leak cleaners erase a thread's locals.
      old = firstHandle;
      firstHandle = recording;
    }
    return old;
  }

  @ForceInline
  private static boolean neverStarts(int method) {
    boolean[] known = neverStarts;
    int index = method & Integer.MAX_VALUE;
    return index < known.length && known[index];
  }

  @DontInline
  private static long start(int method, @Nullable Object self) {
    if (Control.IS_AHEAD_OF_TIME && !Control.isStarted && FirstCall.isImageBuild()) {
      return 0;
    }
    boolean isDormant = Control.IS_AHEAD_OF_TIME && !FirstCall.start();
    boolean[] known = neverStarts;
    long recording =
        isDormant
            ? Bridge.NEVER
            : Bridge.open(method, self, Thread.currentThread(), Requests.traceparent());
    if (recording != Bridge.NEVER) {
      return adopt(recording);
    }
    rememberNever(known, method & Integer.MAX_VALUE);
    return 0;
  }

  /** The answer holds only if the start methods have not changed since the question. */
  private static synchronized void rememberNever(boolean[] known, int index) {
    if (known == neverStarts) {
      boolean[] larger = index < known.length ? known : Arrays.copyOf(known, 2 * index + 1);
      larger[index] = true;
      neverStarts = larger;
    }
  }

  /** Called by the native library. */
  static synchronized void startsHaveChanged() {
    neverStarts = new boolean[0];
  }

  /** Called by the native library. */
  static synchronized long openCount() {
    return open;
  }

  /** Called by the native library. The handles that threads still have take no further event. */
  static synchronized void allHaveStopped() {
    Standby.setAsleep(true);
    haveRested = Standby.isAsleep();
  }

  static long currentOrForSpan(int kind) {
    long recording = live();
    return recording != 0 ? recording : adopt(Bridge.openForSpan(kind, Thread.currentThread()));
  }

  /** Makes a new handle this thread's. Zero changes nothing. */
  static long adopt(long recording) {
    if (recording != 0) {
      count(1);
      swap(recording);
    }
    return recording;
  }

  private static synchronized void count(int change) {
    Thread thread = Thread.currentThread();
    if (change > 0) {
      Standby.setAsleep(false);
    }
    open += change;
    if (first == (change > 0 ? null : thread)) {
      firstHandle = 0;
      first = change > 0 ? thread : null;
    }
  }
}
