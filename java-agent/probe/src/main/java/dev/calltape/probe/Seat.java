package dev.calltape.probe;

import java.util.Arrays;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * A recording thread's handle, where that finds it in a few loads. It also outlasts the pools and
 * leak cleaners that erase a thread's locals.
 *
 * <p>Threads race for seats. One that loses its own has its thread-local still, and only the thread
 * of a seat uses its handle.
 */
final class Seat {
  private static final @Nullable Seat[] SEATS = new Seat[256];

  /** Without ids, all threads compete for one seat. */
  private static final boolean HAS_IDS = !Control.IS_AHEAD_OF_TIME && hasIds();

  private final Thread thread;
  long handle;

  private Seat(Thread thread, long handle) {
    this.thread = thread;
    this.handle = handle;
  }

  @ForceInline
  static @Nullable Seat own() {
    Thread thread = Thread.currentThread();
    Seat seat = SEATS[indexOf(thread)];
    return seat != null && seat.thread == thread ? seat : null;
  }

  static void takeIfFree(long handle) {
    Thread thread = Thread.currentThread();
    int index = indexOf(thread);
    if (SEATS[index] == null) {
      SEATS[index] = new Seat(thread, handle);
    }
  }

  void vacate() {
    SEATS[indexOf(thread)] = null;
  }

  /** A thread whose recording was stopped may end without another event. */
  static void vacateAll() {
    Arrays.fill(SEATS, null);
  }

  @ForceInline
  private static int indexOf(Thread thread) {
    return HAS_IDS ? (int) Loads.idOf(thread) & (SEATS.length - 1) : 0;
  }

  private static boolean hasIds() {
    try {
      return Loads.idOf(Thread.currentThread()) != 0;
    } catch (LinkageError | InternalError onJdk8) {
      return false;
    }
  }
}
