package dev.calltape.probe;

import static dev.calltape.probe.Shared.ENDED;
import static dev.calltape.probe.Shared.UNREPORTED;

import jdk.internal.vm.annotation.DontInline;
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

  // One for each number of arguments, since JNI takes time for each that it passes.

  @DontInline
  static int enter(int method, @Nullable Object self) {
    long recording = Recordings.currentOrStartedBy(method, self);
    int counted = Counts.enter(recording, method);
    if (counted != 0) {
      return counted;
    }
    int token =
        recording == 0 ? 0 : Bridge.enter(recording, method, Values.take(recording, 0, self), self);
    return token != ENDED ? token : enterAgain(method, self, 0, null, 0, null, 0, null, 0, null);
  }

  @DontInline
  static int enter(int method, @Nullable Object self, long b0, @Nullable Object r0) {
    long recording = Recordings.currentOrStartedBy(method, self);
    int counted = Counts.enter(recording, method);
    if (counted != 0) {
      return counted;
    }
    int token =
        recording == 0
            ? 0
            : Bridge.enter(
                recording,
                method,
                Values.take(recording, 0, self),
                self,
                b0 | Values.take(recording, 1, r0),
                r0);
    return token != ENDED ? token : enterAgain(method, self, b0, r0, 0, null, 0, null, 0, null);
  }

  @DontInline
  static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1) {
    long recording = Recordings.currentOrStartedBy(method, self);
    int counted = Counts.enter(recording, method);
    if (counted != 0) {
      return counted;
    }
    int token =
        recording == 0
            ? 0
            : Bridge.enter(
                recording,
                method,
                Values.take(recording, 0, self),
                self,
                b0 | Values.take(recording, 1, r0),
                r0,
                b1 | Values.take(recording, 2, r1),
                r1);
    return token != ENDED ? token : enterAgain(method, self, b0, r0, b1, r1, 0, null, 0, null);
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
    long recording = Recordings.currentOrStartedBy(method, self);
    int counted = Counts.enter(recording, method);
    if (counted != 0) {
      return counted;
    }
    int token =
        recording == 0
            ? 0
            : Bridge.enter(
                recording,
                method,
                Values.take(recording, 0, self),
                self,
                b0 | Values.take(recording, 1, r0),
                r0,
                b1 | Values.take(recording, 2, r1),
                r1,
                b2 | Values.take(recording, 3, r2),
                r2,
                b3 | Values.take(recording, 4, r3),
                r3);
    return token != ENDED ? token : enterAgain(method, self, b0, r0, b1, r1, b2, r2, b3, r3);
  }

  /**
   * The recording may be one whose own ending overflowed the stack. This call can start the next.
   */
  @DontInline
  private static int enterAgain(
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
    Recordings.end();
    long recording = Recordings.currentOrStartedBy(method, self);
    int token =
        recording == 0
            ? 0
            : Bridge.enter(
                recording,
                method,
                Values.describe(self),
                self,
                b0 | Values.describe(r0),
                r0,
                b1 | Values.describe(r1),
                r1,
                b2 | Values.describe(r2),
                r2,
                b3 | Values.describe(r3),
                r3);
    if (token == ENDED) {
      Recordings.end();
      return 0;
    }
    return token;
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
    if (recording != 0 && !Counts.isSpent(recording, method)) {
      Bridge.stageArgument(recording, method, index, bits | Values.take(recording, 0, ref), ref);
    }
  }

  @DontInline
  static void exit(int given, long bits, @Nullable Object ref) {
    try {
      int token = given < 0 ? Counts.leave(given) : given;
      long recording = token > 0 ? Recordings.current() : 0;
      if (recording != 0
          && Bridge.exit(recording, token, bits | Values.take(recording, 0, ref), ref) == ENDED) {
        Recordings.end();
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  static void threw(Object exception, int given) {
    try {
      if (exception instanceof StackOverflowError) {
        overflowed();
      }
      long recording = given != 0 ? Recordings.current() : 0;
      int token =
          given < 0 || Counts.sheetOf(recording) != 0
              ? Bridge.admitThrow(recording, given, Values.describe(exception))
              : given;
      if (recording != 0
          && token > 0
          && Bridge.threw(recording, token, Values.take(recording, 0, exception), exception)
              == ENDED) {
        Recordings.end();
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
  static void caught(@Nullable Object exception, int given, int site) {
    try {
      long recording = Recordings.current();
      int token =
          given < 0 || Counts.sheetOf(recording) != 0
              ? Bridge.admitCatch(recording, given, site, Values.describe(exception))
              : given;
      if (recording != 0
          && token != UNREPORTED
          && Bridge.caught(recording, token, site, Values.take(recording, 0, exception), exception)
              == ENDED) {
        Recordings.end();
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  /** C2 inlines this into a test's hot loop. It is too long for C1. */
  static void line(int method, int line) {
    try {
      long recording = Recordings.current();
      if (recording != 0 && !Counts.knowsLine(recording, method, line)) {
        Bridge.reachLine(recording, method, line);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  static void wrote(@Nullable Object owner, long bits, @Nullable Object ref, int site) {
    try {
      long recording = Recordings.current();
      if (recording != 0 && !Counts.wrote(recording, site)) {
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
