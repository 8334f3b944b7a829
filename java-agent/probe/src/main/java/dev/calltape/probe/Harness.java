package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * Spans: calls that stand for a test or a block, begun and ended by the libraries in {@code
 * harness/}.
 *
 * <p>Those libraries may be of another release than the agent, so the public members here never
 * change.
 */
public final class Harness {
  public static final int BLOCK = Shared.SPAN_BLOCK;
  public static final int TEST = Shared.SPAN_TEST;

  /**
   * What runs outside any test. It leaves nothing unless a call is made, and a test or container
   * that begins takes it over.
   */
  public static final int CONTAINER = Shared.SPAN_CONTAINER;

  public static final int PASSED = Shared.OUTCOME_PASSED;
  public static final int FAILED = Shared.OUTCOME_FAILED;
  public static final int ABORTED = Shared.OUTCOME_ABORTED;

  private Harness() {}

  /** The tape, or null if nothing is being recorded. */
  public static @Nullable String tape() {
    return Control.isStarted ? Bridge.tapePath() : null;
  }

  /** Whether the option {@code tests} is set. */
  public static boolean recordsTests() {
    return Control.isStarted && Bridge.recordsTests();
  }

  /**
   * The class that the option {@code rerun} names, a NUL, and the method if it names one. Null if
   * all tests are to run.
   */
  public static @Nullable String rerun() {
    return Control.isStarted ? Bridge.rerun() : null;
  }

  /**
   * Returns the span's recording and call, which are zero while it has none: a container may wait,
   * and a limit may leave a span out.
   */
  public static long[] begin(int kind, String id, String name, String className, String method) {
    return begin(kind, id, name, className, method, "");
  }

  /** The last argument names the containers between its class and itself. */
  public static long[] begin(
      int kind, String id, String name, String className, String method, String within) {
    // The first handle may be that of a recording whose own ending overflowed the stack.
    for (int tries = 0; tries < 2; tries++) {
      long recording = Control.isStarted ? Recordings.currentOrForSpan(kind) : 0;
      long[] span =
          recording == 0
              ? new long[2]
              : Bridge.beginSpan(recording, kind, id, name, className, method, within);
      if (span != null) {
        return span;
      }
      Recordings.end();
    }
    return new long[2];
  }

  /**
   * Ends that span of this thread, and all within it. Zeros stand for its container. A test of
   * another thread only gets its outcome.
   */
  public static void end(long[] span, int outcome, @Nullable Throwable thrown) {
    if (Control.isStarted
        && Bridge.endSpan(
                Recordings.current(), span[0], span[1], outcome, Values.describe(thrown), thrown)
            == Shared.ENDED) {
      Recordings.end();
    }
  }

  /**
   * Says that this thread's recording has come here by way of an {@link Aside}, and will follow its
   * test that way. What the framework hands to executors is then no work of the test's.
   */
  public static void roam() {
    if (Control.isStarted) {
      Bridge.roam(Recordings.current(), Thread.currentThread());
    }
  }

  /**
   * Where the work was handed off that has not ended and may lie under this recording: a recording,
   * and how many events it then had, for each. Null if there is no agent to ask.
   */
  public static long @Nullable [] openWork(long recording, int most) {
    return Control.isStarted ? Bridge.openWork(recording, most) : null;
  }

  /**
   * For each of these patterns whose calls would not all be recorded: the kind of doubt, the
   * pattern and a sentence, each ended by a NUL. Null if there is no agent to ask.
   */
  public static @Nullable String doubtsAbout(String methods) {
    return Control.isStarted ? Bridge.doubtsAbout(methods) : null;
  }

  /** Whether the writes to the fields that this class declares are recorded. */
  public static boolean recordsWritesTo(String className) {
    return Control.isStarted && Bridge.recordsWritesTo(className);
  }

  /**
   * The fields that a woven method's own code writes, each as its class, a dot and its name, or as
   * a star if that is not known. Each is ended by a NUL. Null if there is no agent to ask.
   */
  public static @Nullable String fieldsWrittenBy(String className, String method) {
    return Control.isStarted ? Bridge.fieldsWrittenBy(className, method) : null;
  }

  /**
   * Takes a request of the control channel and gives its answer, both as JSON, or null if there is
   * no agent to ask.
   */
  public static @Nullable String control(String request, String dumpFile) {
    return Control.isStarted ? Bridge.control(request, dumpFile) : null;
  }

  /**
   * The same number for the same arguments as long as the JVM runs, or -1 if there are too many
   * types or no agent.
   */
  public static int eventType(String name, String[] fieldNames) {
    return Control.isStarted ? Bridge.eventType(name, fieldNames) : -1;
  }

  /** The duration of an instant is -1. Outside a recording, an event has one of its own. */
  public static void event(int type, long durationNs, @Nullable Object[] values) {
    if (Control.isStarted && type >= 0) {
      long current = Recordings.live();
      long recording =
          current != 0 ? current : Recordings.adopt(Bridge.openForEvent(Thread.currentThread()));
      if (recording != 0 && Bridge.event(recording, type, durationNs, values) == Shared.ENDED) {
        Recordings.end();
      }
    }
  }

  /**
   * JUnit 4 finds no listeners by itself, so the weaver has the constructor of its {@code
   * RunNotifier} call this.
   */
  public static void notifierCreated(Object notifier) {
    try {
      Class<?> listener =
          Class.forName(
              "dev.calltape.junit.JUnit4Listener", true, notifier.getClass().getClassLoader());
      listener.getMethod("addTo", Object.class).invoke(null, notifier);
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError absent) {
      // At exit the native library says that no test was recorded, and what to add.
    }
  }

  /** Keeps the tape: something has failed, or has a result that no listener has heard. */
  public static void doubtResult() {
    if (Control.isStarted) {
      Bridge.doubtResult();
    }
  }

  /** This and those below are called by the hooks that the native library lists. */
  public static void stageBegins(@Nullable Object subject) {
    if (Control.isStarted) {
      Bridge.countStage(true);
      tellListeners("begin", subject, null);
    }
  }

  public static void stageEnds(@Nullable Object subject) {
    if (Control.isStarted) {
      tellListeners("end", subject, null);
      Bridge.countStage(false);
    }
  }

  public static void stageThrows(Object thrown, @Nullable Object subject) {
    if (Control.isStarted) {
      Bridge.doubtResult();
      tellListeners("end", subject, (Throwable) thrown);
      Bridge.countStage(false);
    }
  }

  public static void setUpEnds(@Nullable Object runner) {
    if (Control.isStarted) {
      tellListeners("endSetUp", runner, null);
    }
  }

  /** Only the main thread's exception decides the exit status. */
  public static void uncaught(@Nullable Object thread, @Nullable Object thrown) {
    if (Control.isStarted && thread != null && ((Thread) thread).getName().equals("main")) {
      Bridge.doubtResult();
      if (Bridge.recordsTests()) {
        tellListeners("die", thread, (Throwable) thrown);
      }
    }
  }

  public static void exiting() {
    try {
      if (Control.isStarted && RecordingCount.isAny) {
        Bridge.endsJvm(Recordings.current());
      }
    } catch (VirtualMachineError noRoomForThreadState) {
      // The JVM must end all the same. The running tests are then blamed together.
    }
  }

  public static void halting(int status) {
    exiting();
    if (Control.isStarted) {
      Bridge.noteExitStatus(status);
    }
  }

  private static void tellListeners(
      String event, @Nullable Object subject, @Nullable Throwable thrown) {
    try {
      listenerFor("Stages", subject)
          .getMethod(event, Object.class, Throwable.class)
          .invoke(null, subject, thrown);
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError unheard) {
      Bridge.doubtResult();
    }
  }

  /** A build tool's own loader does not see the tests' class path. */
  static Class<?> listenerFor(String simpleName, @Nullable Object subject)
      throws ClassNotFoundException {
    String name = "dev.calltape.junit.".concat(simpleName);
    ClassLoader loader = subject == null ? null : subject.getClass().getClassLoader();
    try {
      return Class.forName(name, true, loader);
    } catch (ClassNotFoundException elsewhere) {
      return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
    }
  }
}
