package dev.calltape.gradle;

import dev.calltape.command.Forks;
import dev.calltape.unpacking.Platform;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.StopExecutionException;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestDescriptor;
import org.gradle.api.tasks.testing.TestListener;
import org.gradle.api.tasks.testing.TestResult;
import org.gradle.process.JavaForkOptions;

/**
 * What a task that records does before its own action. It is a class rather than a lambda, which
 * Gradle cannot take a fingerprint of.
 */
final class RecordedRun implements Action<Task> {
  private final ForkSettings settings;

  private RecordedRun(ForkSettings settings) {
    this.settings = settings;
  }

  /** A task that does not record gets no changing input from this, so its caches work as before. */
  static <T extends Task & JavaForkOptions> void attach(T task, ForkSettings settings) {
    Provider<Boolean> isEnabled = settings.getEnabled();
    task.dependsOn(settings.getTools());
    // A rerun leaves tests out, so its success must not make a plain run up to date.
    task.getInputs().property("isRecordedByCalltape", isEnabled);
    task.getOutputs().upToDateWhen(ignored -> !isEnabled.get());
    task.getOutputs()
        .doNotCacheIf("Calltape records it, and tapes hold secrets", ignored -> isEnabled.get());
    task.doFirst(new RecordedRun(settings));
  }

  @Override
  public void execute(Task task) {
    if (!settings.getEnabled().get()) {
      return;
    }
    JavaForkOptions fork = (JavaForkOptions) task;
    String command = settings.tool(UnpackTools.COMMAND).getPath();
    if (!new File(command).exists()) {
      task.getLogger()
          .error(
              "calltape: {} is not recorded: this build of Calltape is not for {}",
              task.getPath(),
              Platform.name());
      return;
    }
    Forks forks =
        new Forks(
            command,
            settings.getOutputFolder().get().getAsFile(),
            task.getName(),
            task.getLogger()::error);
    List<String> options = settings.agentOptions();
    if (task instanceof Test) {
      options.add("task=" + task.getPath());
    }
    File agent = settings.tool(UnpackTools.AGENT);
    List<String> rerunWords = settings.getRerunWords().get();
    try {
      if (!forks.prepare(likeness(fork), agent, task instanceof Test, options, rerunWords)) {
        throw new StopExecutionException("Calltape reruns a test of another task");
      }
    } catch (IOException failure) {
      task.getLogger()
          .error("calltape: {} is not recorded ({})", task.getPath(), failure.toString());
      return;
    }
    // The last provider's flags come after all others.
    fork.getJvmArgumentProviders().add(() -> forks.flags);
    fork.environment(forks.variables);
    if (task instanceof Test) {
      // The build may have replaced the class path since. An agent's jar comes onto it anyway.
      File listeners = settings.tool(UnpackTools.LISTENERS);
      if (!((Test) task).getClasspath().contains(listeners)) {
        forks.flags.add("-javaagent:" + listeners);
      }
      ((Test) task).addTestListener(new AtEnd(() -> forks.conclude(command)));
    }
  }

  private static ProcessBuilder likeness(JavaForkOptions fork) {
    List<String> flags = new ArrayList<>(fork.getAllJvmArgs());
    // Those of the application plugin are a convention, which only this getter knows.
    List<String> own = fork.getJvmArgs();
    if (own != null) {
      flags.addAll(own);
    }
    ProcessBuilder likeness = new ProcessBuilder(flags);
    likeness.directory(fork.getWorkingDir().isDirectory() ? fork.getWorkingDir() : null);
    likeness.environment().clear();
    fork.getEnvironment()
        .forEach((name, value) -> likeness.environment().put(name, String.valueOf(value)));
    return likeness;
  }

  /** A task's later actions do not run if it fails. */
  private static final class AtEnd implements TestListener {
    private final Runnable action;

    AtEnd(Runnable action) {
      this.action = action;
    }

    @Override
    public void beforeSuite(TestDescriptor suite) {}

    @Override
    public void afterSuite(TestDescriptor suite, TestResult result) {
      if (suite.getParent() == null) {
        action.run();
      }
    }

    @Override
    public void beforeTest(TestDescriptor test) {}

    @Override
    public void afterTest(TestDescriptor test, TestResult result) {}
  }
}
