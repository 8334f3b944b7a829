package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the listeners tell the agent, on the thread that runs the test.
 *
 * <p>Between tests a thread is in a container. What runs there, such as a test class's constructor,
 * becomes the set-up of the test that begins next. If none does, it is recorded under the
 * container's name.
 */
final class Tests {
  /** Without the agent, or without its option {@code tests}, the listeners do nothing. */
  static final boolean ARE_RECORDED = areRecorded();

  /** JUnit 4 tests that the JUnit Platform runs are reported by both. */
  static final AtomicInteger RUNNING_PLATFORMS = new AtomicInteger();

  /** How many of the JUnit Platform's runs have had the listener. */
  static final AtomicInteger HEARD_PLATFORMS = new AtomicInteger();

  private static final long[] CONTAINER = new long[2];

  private Tests() {}

  static void beginContainer(String id, String name, String className) {
    Harness.begin(Harness.CONTAINER, id, name, className, "");
  }

  static void beginContainer(String className) {
    beginContainer(className, simpleName(className), className);
  }

  static void endContainer(int outcome, @Nullable Throwable thrown) {
    note(outcome, thrown);
    Harness.end(CONTAINER, outcome, thrown);
  }

  /** For a failure outside any test. The open container, if there is one, has what led to it. */
  static void failClass(String className, @Nullable Throwable thrown) {
    beginContainer(className);
    endContainer(Harness.FAILED, thrown);
  }

  static long[] begin(String id, String name, String className, String method) {
    return Harness.begin(Harness.TEST, id, name, className, method);
  }

  static void end(long @Nullable [] test, int outcome, @Nullable Throwable thrown) {
    note(outcome, thrown);
    if (test != null && test[0] != 0) {
      Harness.end(test, outcome, thrown);
    }
  }

  /** Keeps the tape. */
  static void doubtResult() {
    try {
      Harness.doubtResult();
    } catch (NoSuchMethodError olderAgent) {
      // It goes by the spans alone.
    }
  }

  /** A limit may have left the span out, and its failure counts all the same. */
  private static void note(int outcome, @Nullable Throwable thrown) {
    if (outcome == Harness.FAILED) {
      doubtResult();
      Failures.remember(thrown);
    }
  }

  private static String simpleName(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  private static boolean areRecorded() {
    try {
      return Harness.recordsTests();
    } catch (LinkageError noAgent) {
      return false;
    }
  }
}
