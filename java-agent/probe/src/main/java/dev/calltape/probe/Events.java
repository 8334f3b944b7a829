package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Hands the events of a recording thread to the native library. Never inlined, so woven methods
 * stay small.
 *
 * <p>A stack overflow on entry is let through, since the call could as well have overflowed by
 * itself. On any other event it is swallowed, so that it cannot replace a result or an exception;
 * the next event infers the lost exit.
 */
final class Events {
  /** The native library reads it at exit, in case no thread had the room to call. */
  static boolean hasOverflowed;

  private static boolean hasToldOfOverflow;

  private Events() {}

  // The JIT makes a copy of enterAny for each of these, without the arguments that it lacks.

  @DontInline
  static int enter(int method, @Nullable Object self) {
    return enterAny(true, method, self, 0, null, 0, null, 0, null, 0, null);
  }

  @DontInline
  static int enter(int method, @Nullable Object self, long b0, @Nullable Object r0) {
    return enterAny(true, method, self, b0, r0, 0, null, 0, null, 0, null);
  }

  @DontInline
  static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1) {
    return enterAny(false, method, self, b0, r0, b1, r1, 0, null, 0, null);
  }

  @DontInline
  static int enter(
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
    return enterAny(false, method, self, b0, r0, b1, r1, b2, r2, b3, r3);
  }

  @ForceInline
  private static int enterAny(
      boolean isBrief,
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
    long recording = Recordings.currentOrStartedBy(method, self);
    if (recording == 0) {
      return 0;
    }
    PlainEvents.count();
    long receiver = Values.take(recording, 0, self);
    long d0 = Values.take(recording, 1, r0);
    long d1 = Values.take(recording, 2, r1);
    long d2 = Values.take(recording, 3, r2);
    long d3 = Values.take(recording, 4, r3);
    if (Values.isPlain(receiver | d0 | d1 | d2 | d3)) {
      int token =
          isBrief
              ? PlainEvents.enter(recording, method, receiver, b0 | d0)
              : PlainEvents.enter(recording, method, receiver, b0 | d0, b1 | d1, b2 | d2, b3 | d3);
      if (token != Bridge.NOT_NOW) {
        return token;
      }
    }
    return enterInFull(
        recording, method, receiver, self, b0 | d0, r0, b1 | d1, r1, b2 | d2, r2, b3 | d3, r3);
  }

  @DontInline
  private static int enterInFull(
      long recording,
      int method,
      long receiver,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1,
      long b2,
      @Nullable Object r2,
      long b3,
      @Nullable Object r3) {
    int token = Bridge.enter(recording, method, receiver, self, b0, r0, b1, r1, b2, r2, b3, r3);
    if (token == Bridge.ENDED) {
      Recordings.end();
      // That recording may be one whose own ending overflowed the stack. This call can start the
      // next.
      long next = Recordings.currentOrStartedBy(method, self);
      token =
          next == 0
              ? 0
              : Bridge.enter(
                  next,
                  method,
                  Values.describe(self),
                  self,
                  uncopied(b0, r0),
                  r0,
                  uncopied(b1, r1),
                  r1,
                  uncopied(b2, r2),
                  r2,
                  uncopied(b3, r3),
                  r3);
    }
    if (token == Bridge.ENDED) {
      Recordings.end();
      return 0;
    }
    return token;
  }

  /** A copy stays behind with its handle. */
  private static long uncopied(long bits, @Nullable Object ref) {
    return ref == null ? bits : Values.describe(ref);
  }

  @DontInline
  static void suspendable(int method, @Nullable Object self, @Nullable Object continuation) {
    long recording = Recordings.currentOrStartedBy(method, self);
    if (recording != 0 && continuation != null) {
      Tasks.anyLinked = true;
      Recordings.adopt(
          Bridge.suspendable(
              recording,
              method,
              Values.describe(self),
              self,
              continuation,
              Thread.currentThread()));
    }
  }

  @DontInline
  static void stage(int method, @Nullable Object self, int index, long bits, @Nullable Object ref) {
    long recording = Recordings.currentOrStartedBy(method, self);
    if (recording != 0) {
      Bridge.stageArgument(recording, method, index, bits | Values.take(recording, 0, ref), ref);
    }
  }

  @DontInline
  static void exit(int token, long bits, @Nullable Object ref) {
    try {
      long recording = Recordings.current();
      if (recording == 0) {
        return;
      }
      long description = Values.take(recording, 0, ref);
      if (!Values.isPlain(description)
          || PlainEvents.exit(recording, token, bits | description) == Bridge.NOT_NOW) {
        exitInFull(recording, token, false, bits | description, ref);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  static void threw(Object exception, int token) {
    try {
      if (exception instanceof StackOverflowError) {
        overflowed();
      }
      long recording = token == 0 ? 0 : Recordings.current();
      if (recording != 0) {
        exitInFull(recording, token, true, Values.describe(exception), exception);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  /** Woven frames are larger whether or not anything is recorded. */
  @DontInline
  static void overflowed() {
    hasOverflowed = true;
    try {
      if (!hasToldOfOverflow && Control.isStarted) {
        Bridge.stackOverflowed();
        hasToldOfOverflow = true;
      }
    } catch (VirtualMachineError overflow) {
      // The next frame tries again.
    }
  }

  @DontInline
  private static void exitInFull(
      long recording, int token, boolean threw, long bits, @Nullable Object ref) {
    if (Bridge.exit(recording, token, threw, bits, ref) == Bridge.ENDED) {
      Recordings.end();
    }
  }

  @DontInline
  static void caught(@Nullable Object exception, int token, int site) {
    try {
      long recording = Recordings.current();
      if (recording != 0
          && Bridge.caught(recording, token, site, Values.describe(exception), exception)
              == Bridge.ENDED) {
        Recordings.end();
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  static void wrote(@Nullable Object owner, long bits, @Nullable Object ref, int site) {
    try {
      long recording = Recordings.current();
      if (recording != 0) {
        Bridge.wrote(
            recording,
            site,
            Values.describe(owner),
            owner,
            bits | Values.take(recording, 0, ref),
            ref);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }
}
