package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the listeners tell the agent, on the thread that runs the test.
 *
 * <p>Between tests a thread is in a container. What runs there, such as a test class's constructor,
 * becomes the set-up of the test that begins next. If none does, or if it is the set-up of a whole
 * class, it is recorded under the container's name.
 */
final class Tests {
  /** Without the agent, or without its option {@code tests}, the listeners do nothing. */
  static final boolean ARE_RECORDED = areRecorded();

  /** JUnit 4 tests that the JUnit Platform runs are reported by both. */
  static final AtomicInteger RUNNING_PLATFORMS = new AtomicInteger();

  /** How many of the JUnit Platform's runs have had the listener. */
  static final AtomicInteger HEARD_PLATFORMS = new AtomicInteger();

  private static final long[] CONTAINER = new long[2];

  /** The one that a thread has begun last, until it begins or ends anything else. */
  private static final ThreadLocal<@Nullable Name> LATEST = new ThreadLocal<>();

  /** How many tests a thread has begun and not ended. */
  private static final ThreadLocal<AtomicInteger> DEPTH =
      ThreadLocal.withInitial(AtomicInteger::new);

  private Tests() {}

  static boolean isInTest() {
    return DEPTH.get().get() > 0;
  }

  static void beginContainer(Name name) {
    LATEST.set(name);
    begin(Harness.CONTAINER, name);
  }

  static void beginContainer(String className) {
    beginContainer(Name.ofClass(className));
  }

  /** What has run in the container so far is for all its tests, and so belongs to none. */
  static void endSetUp() {
    Name container = LATEST.get();
    if (container != null) {
      endContainer(Harness.PASSED, null);
      beginContainer(container);
    }
  }

  static void endContainer(int outcome, @Nullable Throwable thrown) {
    LATEST.remove();
    note(outcome, thrown);
    Harness.end(CONTAINER, outcome, thrown);
  }

  /** For a failure outside any test. The open container, if there is one, has what led to it. */
  static void failClass(String className, @Nullable Throwable thrown) {
    beginContainer(className);
    endContainer(Harness.FAILED, thrown);
  }

  /** The culprit may be no test class, so it gets no id by which a rerun would select it. */
  static void failRun(String culprit, Throwable thrown) {
    beginContainer(new Name("", Name.ofClass(culprit).displayName, culprit, "", ""));
    endContainer(Harness.FAILED, thrown);
  }

  static long[] begin(Name name) {
    DEPTH.get().incrementAndGet();
    LATEST.remove();
    return begin(Harness.TEST, name);
  }

  private static long[] begin(int kind, Name name) {
    return Harness.begin(kind, name.id, name.displayName, name.className, name.method, name.within);
  }

  static void end(long @Nullable [] test, int outcome, @Nullable Throwable thrown) {
    DEPTH.get().updateAndGet(depth -> Math.max(0, depth - 1));
    note(outcome, thrown);
    if (test != null && test[0] != 0) {
      Harness.end(test, outcome, thrown);
    }
  }

  /** Keeps the tape. */
  static void doubtResult() {
    Harness.doubtResult();
  }

  /** A limit may have left the span out, and its failure counts all the same. */
  private static void note(int outcome, @Nullable Throwable thrown) {
    if (outcome == Harness.FAILED) {
      doubtResult();
      Failures.remember(thrown);
    }
  }

  private static boolean areRecorded() {
    try {
      // The newest of the agent's methods that the listeners call.
      Harness.class.getMethod("roam");
      return Harness.recordsTests();
    } catch (LinkageError | NoSuchMethodException noAgentOrAnOlderOne) {
      return false;
    }
  }
}
