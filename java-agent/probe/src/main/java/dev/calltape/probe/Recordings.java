package dev.calltape.probe;

import dev.calltape.agent.FirstCall;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/** Which threads are recording. A recording is a handle to a few words of native memory. */
final class Recordings {
  /** Holds one element: the handle, or zero. An array keeps no class loader alive. */
  private static final ThreadLocal<long[]> HANDLE = new ThreadLocal<>();

  /**
   * By method id. Races only lose an entry, and then the native library is asked again. A new array
   * makes all be asked again.
   */
  private static boolean[] neverStarts = new boolean[0];

  private Recordings() {}

  @ForceInline
  static long current() {
    Seat seat = Seat.own();
    return seat != null ? seat.handle : unseated();
  }

  @DontInline
  private static long unseated() {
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
      long recording =
          !RecordingCount.isAny ? 0 : method < 0 && RecordingCount.haveStopped ? live() : current();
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
    RecordingCount.closed();
    Bridge.release(recording);
  }

  /** Replaces this thread's handle, and returns the old one. */
  static long swap(long recording) {
    long[] handle = HANDLE.get();
    if (handle == null) {
      handle = new long[1];
      HANDLE.set(handle);
    }
    Seat seat = Seat.own();
    long old = seat != null ? seat.handle : handle[0];
    handle[0] = recording;
    if (seat != null) {
      seat.handle = recording;
    }
    try {
      if (seat != null && recording == 0) {
        seat.vacate();
      } else if (seat == null && recording != 0) {
        Seat.takeIfFree(recording);
      }
    } catch (VirtualMachineError noRoom) {
      // The handle is found all the same.
    }
    return old;
  }

  @ForceInline
  private static boolean neverStarts(int method) {
    boolean[] known = neverStarts;
    int index = method & Integer.MAX_VALUE;
    return index < known.length && known[index];
  }

  static boolean mayStart(int method) {
    return !neverStarts(method);
  }

  @DontInline
  static long start(int method, @Nullable Object self) {
    if (Control.IS_AHEAD_OF_TIME && !Control.isStarted && FirstCall.isImageBuild()) {
      return 0;
    }
    if (Accessors.isReading()) {
      return 0;
    }
    boolean isDormant = Control.IS_AHEAD_OF_TIME && !FirstCall.start();
    boolean[] known = neverStarts;
    long recording = isDormant ? Shared.NEVER : Bridge.open(method, self, Thread.currentThread());
    if (recording == Shared.NEVER) {
      rememberNever(known, method & Integer.MAX_VALUE);
      return 0;
    }
    try {
      adopt(recording);
    } catch (VirtualMachineError noRoom) {
      Bridge.release(recording);
      throw noRoom;
    }
    if (recording != 0) {
      Serving.label(recording);
    }
    return recording;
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

  static long currentOrForSpan(int kind) {
    long recording = live();
    return recording != 0 ? recording : adopt(Bridge.openForSpan(kind, Thread.currentThread()));
  }

  /** Makes a new handle this thread's. Zero changes nothing, and nor does a call that throws. */
  static long adopt(long recording) {
    if (recording != 0) {
      RecordingCount.opened();
      try {
        swap(recording);
      } catch (VirtualMachineError noRoom) {
        // Lowering the count takes no more stack than raising it did.
        RecordingCount.closed();
        throw noRoom;
      }
    }
    return recording;
  }
}
