package dev.calltape.probe;

import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The {@link Scopes} in which own code puts an object on a blocking queue, or takes one. */
public final class Queues {
  private static volatile boolean anyPut;

  private final Object queue;

  /** Null for a take. */
  private final @Nullable Object put;

  /** What the queue is drained to. */
  private final @Nullable List<?> batch;

  /** The serial of a put, or the size that a batch had before. */
  private final long number;

  private Queues(Object queue, @Nullable Object put, @Nullable List<?> batch, long number) {
    this.queue = queue;
    this.put = put;
    this.batch = batch;
    this.number = number;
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
      return serial == 0 ? null : new Queues(queue, item, null, serial);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** The first put may come while this waits. */
  public static @Nullable Object taking(@Nullable Object queue) {
    try {
      return queue instanceof BlockingQueue ? new Queues(queue, null, null, 0) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** To read any other collection could run the application's code. */
  public static @Nullable Object takingAll(@Nullable Object queue, @Nullable Object batch) {
    try {
      if (!(queue instanceof BlockingQueue) || !(batch instanceof List)) {
        return null;
      }
      boolean isPlain = batch.getClass() == ArrayList.class || batch.getClass() == LinkedList.class;
      return isPlain ? new Queues(queue, null, (List<?>) batch, ((List<?>) batch).size()) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  void end(boolean hasSucceeded, @Nullable Object taken) {
    if (put != null) {
      Bridge.put(Recordings.current(), queue, put, number, hasSucceeded);
    } else if (batch == null) {
      took(taken);
    } else if (anyPut) {
      for (Object item : addedTo(batch)) {
        took(item);
      }
    }
  }

  private Object[] addedTo(List<?> batch) {
    try {
      return batch.subList((int) number, batch.size()).toArray();
    } catch (RuntimeException changedByAnother) {
      return new Object[0];
    }
  }

  /** A recording that finds the queue empty may go on to make an object for a pool. */
  private void took(@Nullable Object item) {
    long recording = RecordingCount.isAny ? Recordings.current() : 0;
    if ((recording != 0 || (anyPut && item != null)) && Bridge.took(recording, queue, item)) {
      Recordings.end();
    }
  }
}
