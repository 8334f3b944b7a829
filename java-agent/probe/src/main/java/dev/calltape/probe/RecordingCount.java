package dev.calltape.probe;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the handles that threads have, and wakes the probes for the first. Only the first and the
 * last take the monitor.
 */
final class RecordingCount {
  /**
   * Not volatile, so that the JIT can merge the reads of inlined methods: a thread only needs to
   * see that it records itself.
   */
  static boolean isAny;

  /** On {@link Standby}, no event tells a thread that its recording has been stopped. */
  static boolean haveStopped;

  private static final AtomicInteger OPEN = new AtomicInteger();

  /**
   * Says that the probes are awake and {@link #isAny} is set. It is cleared before the count is
   * read, and read after the count is raised, so one side always sees the other.
   */
  private static volatile boolean isReady;

  private RecordingCount() {}

  /** If it throws, it has not counted. */
  static void opened() {
    OPEN.incrementAndGet();
    try {
      if (!isReady) {
        refresh();
      }
    } catch (VirtualMachineError noRoom) {
      OPEN.decrementAndGet();
      throw noRoom;
    }
  }

  static void closed() {
    if (OPEN.decrementAndGet() == 0) {
      refresh();
    }
  }

  private static synchronized void refresh() {
    isReady = false;
    boolean isAnyNow = OPEN.get() != 0;
    if (isAnyNow) {
      Standby.setAsleep(false);
    }
    if (isAny != isAnyNow) {
      isAny = isAnyNow;
      if (!Control.IS_AHEAD_OF_TIME) {
        Bridge.noteActivity(isAnyNow);
      }
    }
    isReady = isAnyNow;
  }

  /** Called by the native library, like those below. */
  static long openCount() {
    return OPEN.get();
  }

  /** Nothing has been recorded for a while. */
  static synchronized void rest() {
    if (!isAny) {
      Standby.setAsleep(true);
    }
  }

  /** The handles that threads still have take no further event. */
  static synchronized void allHaveStopped() {
    isReady = false;
    Standby.setAsleep(true);
    haveStopped = Standby.isAsleep();
    Seat.vacateAll();
  }
}
