package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.runner.Description;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Records the tests of JUnit 4. The agent adds it to each {@code RunNotifier}. */
@RunListener.ThreadSafe
public final class JUnit4Listener extends RunListener {
  private static final class Running {
    final long[] span;
    int outcome = Harness.PASSED;
    @Nullable Throwable thrown;

    Running(long[] span) {
      this.span = span;
    }
  }

  private final Map<Description, Running> running = new ConcurrentHashMap<>();

  private JUnit4Listener() {}

  /**
   * Called while the notifier is being constructed, so it uses a method that Surefire's subclass
   * does not override.
   */
  public static void addTo(Object notifier) {
    if (Tests.ARE_RECORDED && Tests.RUNNING_PLATFORMS.get() == 0) {
      ((RunNotifier) notifier).addFirstListener(new JUnit4Listener());
    }
  }

  @Override
  public void testSuiteStarted(Description suite) {
    beginContainer(suite);
  }

  @Override
  public void testSuiteFinished(Description suite) {
    Tests.endContainer(Harness.PASSED, null);
  }

  @Override
  public void testRunFinished(@Nullable Result result) {
    Tests.endContainer(Harness.PASSED, null);
    if (result != null && !result.wasSuccessful()) {
      Tests.doubtResult();
    }
  }

  @Override
  public void testStarted(Description test) {
    Name name =
        new Name(test.getDisplayName(), nameOf(test), test.getClassName(), methodOf(test), "");
    running.put(test, new Running(Tests.begin(name)));
  }

  private static String nameOf(Description test) {
    return test.getMethodName() == null ? test.getDisplayName() : test.getMethodName();
  }

  /** Without its parameters. */
  static String methodOf(Description test) {
    return nameOf(test).replaceFirst("\\[.*", "");
  }

  @Override
  public void testFailure(Failure failure) {
    note(failure, Harness.FAILED);
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    note(failure, Harness.ABORTED);
  }

  @Override
  public void testFinished(Description test) {
    Running finished = running.remove(test);
    if (finished != null) {
      Tests.end(finished.span, finished.outcome, finished.thrown);
      beginContainer(test);
    }
  }

  /** A test may fail twice, and a class may fail outside its tests. */
  private void note(Failure failure, int outcome) {
    Running test = running.get(failure.getDescription());
    if (test == null && outcome == Harness.FAILED) {
      Tests.failClass(classOf(failure.getDescription()), failure.getException());
    } else if (test == null) {
      Tests.endContainer(outcome, failure.getException());
    } else if (test.outcome != Harness.FAILED) {
      test.outcome = outcome;
      test.thrown = failure.getException();
    }
  }

  private static void beginContainer(Description within) {
    Tests.beginContainer(classOf(within));
  }

  /** The suite for one set of parameters is named only by those, as in {@code [0]}. */
  private static String classOf(Description description) {
    String name = description.getClassName();
    return name.startsWith("[") ? Stages.testClassOr(name) : name;
  }
}
