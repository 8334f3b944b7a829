package dev.calltape.probe;

import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The {@link Scopes} in which own code puts an object on a blocking queue, or takes one. */
public final class Queues {
  private static volatile boolean anyPut;

  private final Object queue;

  /** Null for a take. */
  private final @Nullable Object put;

  private final long serial;

  private Queues(Object queue, @Nullable Object put, long serial) {
    this.queue = queue;
    this.put = put;
    this.serial = serial;
  }

  /** Another thread may take it before the call returns, so it is filed now. */
  public static @Nullable Object putting(@Nullable Object queue, @Nullable Object item) {
    try {
      long recording = RecordingCount.isAny ? Recordings.current() : 0;
      if ((recording == 0 && !anyPut) || !(queue instanceof BlockingQueue) || item == null) {
        return null;
      }
      anyPut = true;
      long serial = Bridge.putting(recording, queue, item);
      return serial == 0 ? null : new Queues(queue, item, serial);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** The first put may come while this waits. */
  public static @Nullable Object taking(@Nullable Object queue) {
    try {
      return queue instanceof BlockingQueue ? new Queues(queue, null, 0) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  void end(boolean hasSucceeded, @Nullable Object taken) {
    if (put != null) {
      Bridge.put(Recordings.current(), queue, put, serial, hasSucceeded);
    } else if (anyPut && taken != null && Bridge.took(Recordings.current(), queue, taken)) {
      Recordings.end();
    }
  }
}
