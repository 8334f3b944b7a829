package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;

/**
 * Records the tests of TestNG. It is found by service loading.
 *
 * <p>TestNG reports a test's end before its {@code @AfterMethod}s run, so the test stays open until
 * they have.
 */
public final class TestNgListener implements ITestListener, IInvokedMethodListener {
  private static final class Running {
    final long[] span;
    int tearDownsLeft;
    int outcome;
    @Nullable Throwable thrown;

    Running(long[] span, int tearDownsLeft) {
      this.span = span;
      this.tearDownsLeft = tearDownsLeft;
    }
  }

  private final Map<Thread, Running> running = new ConcurrentHashMap<>();
  private final AtomicLong tests = new AtomicLong();

  /** The threads that are in a container. */
  private final Set<Thread> configuring = ConcurrentHashMap.newKeySet();

  @Override
  public void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
    ITestNGMethod method = invoked.getTestMethod();
    if (Tests.ARE_RECORDED
        && invoked.isConfigurationMethod()
        && !method.isAfterMethodConfiguration()) {
      endTest();
      if (configuring.add(Thread.currentThread())) {
        String className = method.getRealClass().getName();
        Tests.beginContainer(className, Tests.simpleName(className), className);
      }
    }
  }

  @Override
  public void afterInvocation(IInvokedMethod invoked, ITestResult result) {
    if (!Tests.ARE_RECORDED || !invoked.isConfigurationMethod()) {
      return;
    }
    ITestNGMethod method = invoked.getTestMethod();
    boolean failed = result.getStatus() == ITestResult.FAILURE;
    Running test = running.get(Thread.currentThread());
    if (test != null) {
      if (failed && test.outcome != Harness.FAILED) {
        test.outcome = Harness.FAILED;
        test.thrown = result.getThrowable();
      }
      test.tearDownsLeft--;
      endIfTornDown(test);
    } else if (failed
        || !(method.isBeforeMethodConfiguration() || method.isBeforeClassConfiguration())) {
      configuring.remove(Thread.currentThread());
      Tests.endContainer(
          failed ? Harness.FAILED : Harness.PASSED, failed ? result.getThrowable() : null);
    }
  }

  @Override
  public void onTestStart(ITestResult result) {
    if (Tests.ARE_RECORDED) {
      endTest();
      configuring.remove(Thread.currentThread());
      ITestNGMethod method = result.getMethod();
      String className = method.getRealClass().getName();
      // TestNG has no id for one invocation, and printing its parameters would run application
      // code.
      String id = className + "." + method.getMethodName() + "#" + tests.incrementAndGet();
      long[] span = Tests.begin(id, result.getName(), className, method.getMethodName());
      running.put(
          Thread.currentThread(),
          new Running(span, method.getTestClass().getAfterTestMethods().length));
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
    note(result, Harness.ABORTED);
  }

  @Override
  public void onStart(ITestContext context) {}

  @Override
  public void onFinish(ITestContext context) {
    endTest();
  }

  private void note(ITestResult result, int outcome) {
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

  private void endTest() {
    Running test = running.remove(Thread.currentThread());
    if (test != null) {
      Tests.end(test.span, test.outcome, test.thrown);
    }
  }
}
