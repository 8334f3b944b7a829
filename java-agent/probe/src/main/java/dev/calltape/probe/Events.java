package dev.calltape.probe;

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
  private Events() {}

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
    if (recording == 0) {
      return 0;
    }
    int token =
        Bridge.enter(
            recording,
            method,
            Values.bits(recording, 0, 0, self),
            self,
            Values.bits(recording, 1, b0, r0),
            r0,
            Values.bits(recording, 2, b1, r1),
            r1,
            Values.bits(recording, 3, b2, r2),
            r2,
            Values.bits(recording, 4, b3, r3),
            r3);
    if (token == Bridge.ENDED) {
      Recordings.end();
      // That recording may be one whose own ending overflowed the stack. This call can start the
      // next.
      return method < 0 ? enter(method, self, b0, r0, b1, r1, b2, r2, b3, r3) : 0;
    }
    return token;
  }

  @DontInline
  static void stage(int method, @Nullable Object self, int index, long bits, @Nullable Object ref) {
    long recording = Recordings.currentOrStartedBy(method, self);
    if (recording != 0) {
      Bridge.stageArgument(recording, method, index, Values.bits(recording, 0, bits, ref), ref);
    }
  }

  @DontInline
  static void exit(int token, boolean threw, long bits, @Nullable Object ref) {
    try {
      long recording = Recordings.current();
      if (recording != 0
          && Bridge.exit(recording, token, threw, Values.bits(recording, 0, bits, ref), ref)
              == Bridge.ENDED) {
        Recordings.end();
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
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
            Values.bits(recording, 0, bits, ref),
            ref);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }
}
