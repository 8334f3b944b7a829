package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.testng.IConfigurationListener;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ISuite;
import org.testng.ISuiteListener;
import org.testng.ITestClass;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.annotations.Test;
import org.testng.internal.TestResult;

/**
 * Records the tests of TestNG. It is found by service loading.
 *
 * <p>TestNG reports a test's end before its {@code @AfterMethod}s run, so the test stays open until
 * they have.
 */
public final class TestNgListener
    implements ISuiteListener, ITestListener, IInvokedMethodListener, IConfigurationListener {
  private static final class Running {
    final long[] span;
    int tearDownsLeft;
    int outcome;
    @Nullable Throwable thrown;

    Running(long[] span, int tearDownsLeft) {
      this.span = span;
      this.tearDownsLeft = tearDownsLeft;
    }

    void fail(@Nullable Throwable cause) {
      if (outcome != Harness.FAILED) {
        outcome = Harness.FAILED;
        thrown = cause;
      }
    }
  }

  private final Map<Thread, Running> running = new ConcurrentHashMap<>();
  private final AtomicLong tests = new AtomicLong();

  @Override
  public void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
    ITestNGMethod method = invoked.getTestMethod();
    if (isListening() && invoked.isConfigurationMethod() && !method.isAfterMethodConfiguration()) {
      endTest();
      Tests.beginContainer(classOf(method));
    }
  }

  @Override
  public void afterInvocation(IInvokedMethod invoked, ITestResult result) {
    if (!isListening() || !invoked.isConfigurationMethod()) {
      return;
    }
    ITestNGMethod method = invoked.getTestMethod();
    boolean failed = result.getStatus() == ITestResult.FAILURE;
    Running test = running.get(Thread.currentThread());
    if (test != null) {
      if (failed) {
        test.fail(result.getThrowable());
      }
      test.tearDownsLeft--;
      endIfTornDown(test);
    } else if (failed) {
      Tests.failClass(classOf(method), result.getThrowable());
    } else if (result.getThrowable() == null && !method.isBeforeMethodConfiguration()) {
      Tests.endContainer(Harness.PASSED, null);
    }
  }

  /** A configuration method can fail without being invoked, or after its invocation has ended. */
  @Override
  public void onConfigurationFailure(ITestResult result) {
    if (!isListening() || Failures.isKnown(result.getThrowable())) {
      return;
    }
    Running test = running.get(Thread.currentThread());
    if (test != null && result.getMethod().isAfterMethodConfiguration()) {
      test.fail(result.getThrowable());
    } else {
      endTest();
      Tests.failClass(classOf(result.getMethod()), result.getThrowable());
    }
  }

  @Override
  public void onConfigurationSuccess(ITestResult result) {}

  @Override
  public void onConfigurationSkip(ITestResult result) {}

  @Override
  public void onTestStart(ITestResult result) {
    if (isListening()) {
      endTest();
      ITestNGMethod method = result.getMethod();
      String className = classOf(method);
      // TestNG has no id for one invocation, and printing its parameters would run application
      // code.
      String id = className + "." + method.getMethodName() + "#" + tests.incrementAndGet();
      String name = result.getName() + rowOf(result);
      long[] span = Tests.begin(new Name(id, name, className, method.getMethodName(), ""));
      running.put(
          Thread.currentThread(),
          new Running(span, method.getTestClass().getAfterTestMethods().length));
      Stages.atEnd(this::abandonTest);
    }
  }

  @Override
  public void onTestSuccess(ITestResult result) {
    note(result, Harness.PASSED);
  }

  @Override
  public void onTestFailure(ITestResult result) {
    note(result, Harness.FAILED);
  }

  @Override
  public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
    note(result, Harness.ABORTED);
  }

  @Override
  public void onTestSkipped(ITestResult result) {
    boolean lacksParameters =
        isListening() && !awaitsResult() && isDataProvidersFailure(result.getThrowable());
    note(result, lacksParameters ? Harness.FAILED : Harness.ABORTED);
  }

  /** The constructors and factories have run by now. */
  @Override
  public void onStart(ISuite suite) {
    if (isListening()) {
      Tests.endContainer(Harness.PASSED, null);
    }
  }

  @Override
  public void onFinish(ISuite suite) {}

  @Override
  public void onStart(ITestContext context) {}

  @Override
  public void onFinish(ITestContext context) {
    endTest();
  }

  /**
   * Its engine for the JUnit Platform finds the tests by a dry run, which reports them as passed.
   */
  private static boolean isListening() {
    return Tests.ARE_RECORDED && !Boolean.getBoolean("testng.mode.dryrun");
  }

  /** The class that is being tested, which may have inherited the method. */
  static String classOf(ITestNGMethod method) {
    ITestClass tested = method.getTestClass();
    return (tested == null ? method.getRealClass() : tested.getRealClass()).getName();
  }

  /** Of a data provider, counted from zero as the build tools do. */
  private static String rowOf(ITestResult result) {
    Test test = result.getMethod().getConstructorOrMethod().getMethod().getAnnotation(Test.class);
    boolean hasRow =
        test != null && !test.dataProvider().isEmpty() && result.getParameters().length > 0;
    return hasRow && result instanceof TestResult
        ? "[" + ((TestResult) result).getParameterIndex() + "]"
        : "";
  }

  /**
   * TestNG calls that a skip. The reason for any other is a {@code SkipException}, a plain {@code
   * Throwable}, or the failure of a configuration method.
   */
  private static boolean isDataProvidersFailure(@Nullable Throwable thrown) {
    return thrown instanceof RuntimeException
        && Failures.causesOf(thrown).stream().noneMatch(SkipException.class::isInstance)
        && !Failures.isKnown(thrown);
  }

  private boolean awaitsResult() {
    Running test = running.get(Thread.currentThread());
    return test != null && test.outcome == 0;
  }

  private void note(ITestResult result, int outcome) {
    // A test whose parameters could not be made fails without having started.
    if (outcome == Harness.FAILED && !awaitsResult()) {
      onTestStart(result);
    }
    Running test = running.get(Thread.currentThread());
    if (test != null) {
      test.outcome = outcome;
      test.thrown = outcome == Harness.PASSED ? null : result.getThrowable();
      endIfTornDown(test);
    }
  }

  private void endIfTornDown(Running test) {
    if (test.tearDownsLeft <= 0) {
      endTest();
    }
  }

  /** What is thrown here is a listener's exception. */
  private void abandonTest(@Nullable Throwable thrown) {
    Running test = running.get(Thread.currentThread());
    if (test != null && thrown != null) {
      test.fail(thrown);
    }
    endTest();
  }

  private void endTest() {
    Running test = running.remove(Thread.currentThread());
    if (test != null) {
      Tests.end(test.span, test.outcome, test.thrown);
      Stages.reopenContainer();
    }
  }
}
