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

  /** Set within {@link #connecting}, whose token it is. */
  static final ThreadLocal<@Nullable Boolean> IS_CONNECTING = new ThreadLocal<>();

  private Streams() {}

  /** An operator that keeps items waiting. It is no scope. */
  @ForceInline
  public static void made(Object operator) {
    try {
      if (RecordingCount.isAny && Serving.anyKnown) {
        Bridge.ownStream(Recordings.current(), operator, false);
      }
    } catch (VirtualMachineError noRoom) {
      // It is then nobody's.
    }
  }

  /** It gets an item. It is no scope. */
  @ForceInline
  public static void fed(Object operator) {
    try {
      if (RecordingCount.isAny && Serving.anyKnown) {
        Bridge.feedStream(Recordings.current(), operator);
      }
    } catch (VirtualMachineError noRoom) {
      // It is seen at its next item.
    }
  }

  /** A shared source subscribes to its own, which makes that no request's. */
  public static @Nullable Object connecting() {
    try {
      if (!RecordingCount.isAny || !Serving.anyKnown || IS_CONNECTING.get() != null) {
        return null;
      }
      IS_CONNECTING.set(true);
      return IS_CONNECTING;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** It is no scope. */
  @ForceInline
  public static @Nullable Object subscribing(@Nullable Object subscriber) {
    try {
      if (RecordingCount.isAny && Serving.anyKnown && subscriber != null) {
        subscribe(subscriber);
      }
    } catch (VirtualMachineError noRoom) {
      // It is then nobody's.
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
  private static void subscribe(Object subscriber) {
    long recording = Recordings.current();
    if (recording != 0 && IS_CONNECTING.get() == null) {
      anySubscribed = true;
      Bridge.ownStream(recording, subscriber, true);
    }
  }

  @DontInline
  private static @Nullable Object signal(Object subscriber) {
    long outer = RecordingCount.isAny ? Recordings.current() : 0;
    if (outer != 0 && IS_CONNECTING.get() != null) {
      // What follows is the subscriber's own.
      IS_CONNECTING.remove();
    }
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
