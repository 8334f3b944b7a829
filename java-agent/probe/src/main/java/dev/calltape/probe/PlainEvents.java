package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Entries and returns whose values are all in their bits or their {@link Copies}: most of them.
 * They cross without references, and never wait. Where there is more to do than to write to the
 * ring, the answer is {@link Bridge#NOT_NOW}.
 */
final class PlainEvents {
  /**
   * Linking {@link Downcalls} takes as long as they save in a few million calls, so short runs go
   * without.
   */
  private static final int ENTRIES_BEFORE_LINKING = 3_000_000;

  /**
   * With these frames' room to spare, linking cannot overflow the stack in one of the JDK's
   * initialisers.
   */
  private static final int SPARE_FRAMES = 1000;

  /** Threads race on these, which can only delay the linking or try it twice. Zero is never. */
  private static int entriesLeft;

  private static boolean isLinked;

  private PlainEvents() {}

  static void warmUp() {
    String version = System.getProperty("java.specification.version", "");
    entriesLeft =
        !Control.IS_AHEAD_OF_TIME
                && version.indexOf('.') < 0
                && version.compareTo("22") >= 0
                && version.length() > 1
            ? ENTRIES_BEFORE_LINKING
            : 0;
  }

  /** Counts an entry, before its values are copied. */
  @ForceInline
  static void count() {
    if (entriesLeft > 0 && --entriesLeft == 0) {
      link();
    }
  }

  @ForceInline
  static int enter(long recording, int method, long self, long b0) {
    if (isLinked) {
      try {
        return (int) Downcalls.ENTER_BRIEF.invokeExact(recording, method, self, b0);
      } catch (Throwable overflow) {
        return Bridge.NOT_NOW;
      }
    }
    return Bridge.enterBrief(recording, method, self, b0);
  }

  @ForceInline
  static int enter(long recording, int method, long self, long b0, long b1, long b2, long b3) {
    if (isLinked) {
      try {
        return (int) Downcalls.ENTER.invokeExact(recording, method, self, b0, b1, b2, b3);
      } catch (Throwable overflow) {
        return Bridge.NOT_NOW;
      }
    }
    return Bridge.enterPlain(recording, method, self, b0, b1, b2, b3);
  }

  @ForceInline
  static int exit(long recording, int token, long bits) {
    if (isLinked) {
      try {
        return (int) Downcalls.EXIT.invokeExact(recording, token, bits);
      } catch (Throwable overflow) {
        return Bridge.NOT_NOW;
      }
    }
    return Bridge.exitPlain(recording, token, bits);
  }

  /** The first call of a handle generates code, so each is called once here, with no recording. */
  @DontInline
  private static void link() {
    try {
      Control.requireStack(SPARE_FRAMES);
      // Loading the JDK's classes may run the woven code of another agent.
      long recording = Recordings.swap(0);
      try {
        isLinked =
            (int) Downcalls.ENTER.invokeExact(0L, 0, 0L, 0L, 0L, 0L, 0L) == Bridge.NOT_NOW
                && (int) Downcalls.ENTER_BRIEF.invokeExact(0L, 0, 0L, 0L) == Bridge.NOT_NOW
                && (int) Downcalls.EXIT.invokeExact(0L, 0, 0L) == Bridge.NOT_NOW;
      } finally {
        Recordings.swap(recording);
      }
    } catch (Throwable jniWillDo) {
      isLinked = false;
    }
  }
}
