package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Scopes} in which a reactive stream may go on with another request's work. The native
 * library's {@code streams.rs} says where that then belongs.
 */
public final class Streams {
  /** Until a request has subscribed, a signal costs one read. */
  private static volatile boolean anySubscribed;

  private Streams() {}

  /** An operator that keeps items waiting. It is no scope. */
  @ForceInline
  public static void made(Object operator) {
    try {
      if (RecordingCount.isAny && Serving.anyKnown) {
        note(operator, false);
      }
    } catch (VirtualMachineError noRoom) {
      // It is then nobody's.
    }
  }

  /** It is no scope. */
  @ForceInline
  public static @Nullable Object subscribing(@Nullable Object subscriber) {
    try {
      if (RecordingCount.isAny && Serving.anyKnown && subscriber != null) {
        note(subscriber, true);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
    return null;
  }

  @ForceInline
  public static @Nullable Object signalling(@Nullable Object subscriber) {
    try {
      return anySubscribed && subscriber != null ? signal(subscriber) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** The operator goes on with items that have waited. */
  @ForceInline
  public static @Nullable Object catchingUp(Object operator) {
    try {
      return RecordingCount.isAny && Serving.anyKnown ? catchUp(operator) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  @DontInline
  private static void note(Object part, boolean isSubscriber) {
    long recording = Recordings.current();
    if (recording != 0 && Bridge.ownStream(recording, part, isSubscriber) && isSubscriber) {
      anySubscribed = true;
    }
  }

  @DontInline
  private static @Nullable Object signal(Object subscriber) {
    long outer = RecordingCount.isAny ? Recordings.current() : 0;
    long inner = Bridge.signal(outer, subscriber, Thread.currentThread());
    return Recordings.adopt(inner) == 0 ? null : subscriber;
  }

  @DontInline
  private static @Nullable Object catchUp(Object operator) {
    long outer = Recordings.current();
    long inner = outer == 0 ? 0 : Bridge.catchUp(outer, operator, Thread.currentThread());
    return Recordings.adopt(inner) == 0 ? null : operator;
  }
}
