package dev.calltape.gradle;

import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.logging.Logger;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestDescriptor;
import org.gradle.api.tasks.testing.TestListener;
import org.gradle.api.tasks.testing.TestResult;
import org.gradle.process.JavaForkOptions;

/**
 * What a task that records does before and after its own action. These are classes rather than
 * lambdas, which Gradle cannot take a fingerprint of.
 */
final class RecordedRun {
  private final AgentArguments arguments;

  /** With {@code ignoreFailures}, the task passes all the same. */
  private volatile boolean hasFailedTest;

  private RecordedRun(AgentArguments arguments) {
    this.arguments = arguments;
  }

  static void surround(Task task, AgentArguments arguments) {
    RecordedRun run = new RecordedRun(arguments);
    task.doFirst(run.new Before());
    task.doLast(run.new After());
  }

  private final class Before implements Action<Task> {
    @Override
    public void execute(Task task) {
      if (arguments.getEnabled().get()) {
        new TapeHistory(arguments).makeRoom(task.getLogger());
        StackSize.scale((JavaForkOptions) task);
        if (task instanceof Test) {
          ((Test) task).addTestListener(new FailureListener(task.getLogger()));
        }
      }
    }
  }

  private final class After implements Action<Task> {
    @Override
    public void execute(Task task) {
      if (arguments.getEnabled().get() && !hasFailed(task)) {
        new TapeHistory(arguments).markPassed(task.getLogger());
      }
    }

    private boolean hasFailed(Task task) {
      return task instanceof JavaExec
          ? ((JavaExec) task).getExecutionResult().get().getExitValue() != 0
          : hasFailedTest;
    }
  }

  private final class FailureListener implements TestListener {
    private final Logger logger;

    FailureListener(Logger logger) {
      this.logger = logger;
    }

    @Override
    public void beforeSuite(TestDescriptor suite) {}

    @Override
    public void afterSuite(TestDescriptor suite, TestResult result) {
      afterTest(suite, result);
      if (suite.getParent() == null) {
        Crashes.report(arguments, logger);
      }
    }

    @Override
    public void beforeTest(TestDescriptor test) {}

    @Override
    public void afterTest(TestDescriptor test, TestResult result) {
      if (result.getResultType() == TestResult.ResultType.FAILURE) {
        hasFailedTest = true;
      }
    }
  }
}
