package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@link Probe}'s most frequent methods where tests are recorded under a budget.
 * Nothing is idle there, and most calls are only counted, so counting comes first.
 */
public final class BusyProbe {
  private BusyProbe() {}

  public static int enter(int method, @Nullable Object self) {
    int token = count(method);
    return token != 0 ? token : Events.enter(method, self);
  }

  public static int enter(int method, @Nullable Object self, long b0, @Nullable Object r0) {
    int token = count(method);
    return token != 0 ? token : Events.enter(method, self, b0, r0);
  }

  public static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1) {
    int token = count(method);
    return token != 0 ? token : Events.enter(method, self, b0, r0, b1, r1);
  }

  public static int enter(
      int method,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1,
      long b2,
      @Nullable Object r2) {
    int token = count(method);
    return token != 0 ? token : Events.enter(method, self, b0, r0, b1, r1, b2, r2, 0, null);
  }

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
    int token = count(method);
    return token != 0 ? token : Events.enter(method, self, b0, r0, b1, r1, b2, r2, b3, r3);
  }

  public static void exit(int token, long bits, @Nullable Object ref) {
    try {
      int crossing = token < 0 ? Counts.leave(token) : token;
      if (crossing > 0) {
        Events.exit(crossing, bits, ref);
      }
    } catch (VirtualMachineError overflow) {
      // As in Events.
    }
  }

  @DontInline
  public static void wrote(@Nullable Object owner, long bits, int site) {
    wrote(owner, bits, null, site);
  }

  @DontInline
  public static void wrote(@Nullable Object owner, @Nullable Object ref, int site) {
    wrote(owner, 0, ref, site);
  }

  @ForceInline
  private static void wrote(@Nullable Object owner, long bits, @Nullable Object ref, int site) {
    try {
      long recording = RecordingCount.isAny ? Recordings.current() : 0;
      if (recording != 0 && !Counts.wrote(recording, site)) {
        Events.wrote(owner, bits, ref, site);
      }
    } catch (VirtualMachineError overflow) {
      // As in Events.
    }
  }

  /** C2 inlines this into hot code. It is too long for C1, whose frames would grow with it. */
  private static int count(int method) {
    long recording;
    try {
      recording = RecordingCount.isAny ? Recordings.current() : 0;
    } catch (OutOfMemoryError noRoomForThreadState) {
      return 0;
    }
    return recording == 0 ? 0 : Counts.enter(recording, method);
  }
}
