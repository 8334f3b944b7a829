package dev.calltape.probe;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The calls that the weaver puts into methods. While no thread records, each one is a static read
 * and a branch, and on {@link Standby} it is compiled to nothing.
 *
 * <p>A value is passed as {@code (long bits, Object ref)}, of which one half is a constant. A
 * method's id is negative if it may be a start method. An entry returns a token that the method
 * keeps for its other probes. The native library's {@code token.rs} says what that holds.
 */
public final class Probe {
  private Probe() {}

  @ForceInline
  public static int enter(int method, @Nullable Object self) {
    return isIdle(method) ? 0 : Events.enter(method, self);
  }

  @ForceInline
  public static int enter(int method, @Nullable Object self, long b0, @Nullable Object r0) {
    return isIdle(method) ? 0 : Events.enter(method, self, b0, r0);
  }

  @ForceInline
  public static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1) {
    return isIdle(method) ? 0 : Events.enter(method, self, b0, r0, b1, r1);
  }

  @ForceInline
  public static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1,
      long b2,
      @Nullable Object r2) {
    return enter(method, self, b0, r0, b1, r1, b2, r2, 0, null);
  }

  @ForceInline
  public static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1,
      long b2,
      @Nullable Object r2,
      long b3,
      @Nullable Object r3) {
    return isIdle(method) ? 0 : Events.enter(method, self, b0, r0, b1, r1, b2, r2, b3, r3);
  }

  /** Passes a suspend function's continuation, ahead of its arguments. */
  @ForceInline
  public static void suspendable(int method, @Nullable Object self, @Nullable Object continuation) {
    if (!isIdle(method)) {
      Events.suspendable(method, self, continuation);
    }
  }

  /** Passes an argument after the fourth, ahead of the entry. */
  @ForceInline
  public static void stage(
      int method, @Nullable Object self, int index, long bits, @Nullable Object ref) {
    if (!isIdle(method)) {
      Events.stage(method, self, index, bits, ref);
    }
  }

  @ForceInline
  public static void exit(int token, long bits, @Nullable Object ref) {
    if (token != 0) {
      Events.exit(token, bits, ref);
    }
  }

  /**
   * Every woven method has this call, and nearly none makes it. So it is kept as small as can be.
   */
  @ForceInline
  public static void threw(Object exception, int token) {
    Events.threw(exception, token);
  }

  /** A line of a method that may be a test begins. */
  @ForceInline
  public static void line(int token, int method, int line) {
    if (token > 0) {
      Events.line(method, line);
    }
  }

  /** A catch block begins. */
  @ForceInline
  public static void caught(Object exception, int token, int site) {
    if (exception instanceof StackOverflowError) {
      Events.overflowed();
    }
    if (isAnyRecording()) {
      Events.caught(exception, token, site);
    }
  }

  /** A finally block begins after an exception. */
  @ForceInline
  public static void resumed(int token) {
    if (isAnyRecording()) {
      Events.caught(null, token, 0);
    }
  }

  /**
   * The owner is null for a static field, and for an object whose super constructor has not run.
   */
  @ForceInline
  public static void wrote(@Nullable Object owner, long bits, int site) {
    if (isAnyRecording()) {
      Events.wrote(owner, bits, null, site);
    }
  }

  @ForceInline
  public static void wrote(@Nullable Object owner, @Nullable Object ref, int site) {
    if (isAnyRecording()) {
      Events.wrote(owner, 0, ref, site);
    }
  }

  /** One of {@code Field}'s setters has returned. */
  @ForceInline
  public static void wroteReflectively(Object field, @Nullable Object owner, int site) {
    if (isAnyRecording()) {
      Handles.wroteReflectively(field, owner, site);
    }
  }

  /** A call of an updater, a handle or {@code Unsafe} has returned. The offset is the latter's. */
  @ForceInline
  public static void wroteThrough(
      Object handle,
      @Nullable Object owner,
      long offset,
      long b0,
      @Nullable Object expected,
      long b1,
      @Nullable Object value,
      long b2,
      @Nullable Object result,
      int site) {
    if (isAnyRecording()) {
      Handles.wrote(handle, owner, offset, b0, expected, b1, value, b2, result, site);
    }
  }

  /** An updater's {@code getAndUpdate} or {@code getAndAccumulate} has returned. */
  @ForceInline
  public static void updated(Object updater, Object owner, int site) {
    if (isAnyRecording()) {
      Handles.updated(updater, owner, site);
    }
  }

  /** From now on, the handle's field may be written where there is no probe. */
  @ForceInline
  public static void mayWriteUnseen(@Nullable Object handle, int site) {
    if (Control.isStarted) {
      Handles.mayWriteUnseen(handle, site);
    }
  }

  /**
   * The second test is of a constant. Apart from it, the JIT sees that the first never fails until
   * something is recorded.
   */
  @ForceInline
  private static boolean isIdle(int method) {
    return (Standby.isAsleep() || !RecordingCount.isAny) && method >= 0;
  }

  @ForceInline
  private static boolean isAnyRecording() {
    return !Standby.isAsleep() && RecordingCount.isAny;
  }
}
