package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a run that a thread is in: a framework's whole run, one class, or one method with
 * all its parameters. The agent calls the public methods from hooks in the frameworks, since their
 * listeners are not told of every class, nor of what is thrown at a framework's caller.
 */
public final class Stages {
  private static final class Stage {
    final @Nullable Stage outer;
    final int heardPlatforms = Tests.HEARD_PLATFORMS.get();

    /** If it has none of its own, that of the stage around it. */
    @Nullable String testClass;

    boolean hasContainer;
    boolean isInRunner;
    @Nullable Consumer<@Nullable Throwable> atEnd;

    Stage(@Nullable Stage outer) {
      this.outer = outer;
      testClass = outer == null ? null : outer.testClass;
      isInRunner = outer != null && outer.isInRunner;
    }
  }

  private static final ThreadLocal<@Nullable Stage> INNERMOST = new ThreadLocal<>();

  private Stages() {}

  public static void begin(@Nullable Object about, @Nullable Throwable none) {
    Stage stage = new Stage(INNERMOST.get());
    INNERMOST.set(stage);
    Subject subject = new Subject(about);
    String testClass = subject.testClass();
    if (about != null) {
      narrowToRerun(about, stage);
    }
    if (subject.isTestNg()) {
      // For the constructors and factories of all classes.
      stage.hasContainer = true;
      Tests.beginContainer(new Name("TestNG", "TestNG", "", "", ""));
    } else if (testClass != null
        && (subject.isTestNgMethod() || Tests.RUNNING_PLATFORMS.get() == 0)) {
      if (subject.isParentRunner() && !stage.isInRunner) {
        // The runner has been made and filtered, and none of that is a test's set-up.
        Tests.endContainer(Harness.PASSED, null);
        stage.isInRunner = true;
      }
      stage.testClass = testClass;
      stage.hasContainer = true;
      Tests.beginContainer(testClass);
    }
  }

  private static void narrowToRerun(Object about, Stage stage) {
    Rerun rerun = Rerun.ofRunThatBegins();
    if (rerun == null || stage.isInRunner) {
      return;
    }
    Subject subject = new Subject(about);
    if (subject.isTestNg()) {
      TestNgRerun.narrow(about, rerun);
    } else if (subject.isParentRunner() && Tests.RUNNING_PLATFORMS.get() == 0) {
      JUnit4Rerun.narrow(about, rerun);
    }
  }

  public static void end(@Nullable Object about, @Nullable Throwable thrown) {
    Stage stage = INNERMOST.get();
    if (stage == null) {
      return;
    }
    if (stage.atEnd != null) {
      stage.atEnd.accept(thrown);
    }
    INNERMOST.set(stage.outer);
    Subject subject = new Subject(about);
    if (thrown != null) {
      fail(stage, thrown);
    } else if (subject.hasFailed() || (subject.isPlatformLauncher() && wentUnheard(stage))) {
      Tests.doubtResult();
    }
    // If a runner could not be made, what led to that belongs to the test that reports it.
    if (stage.hasContainer && !testClassOr("").equals(stage.testClass)) {
      Tests.endContainer(Harness.PASSED, null);
    }
    reopenContainer();
  }

  /** JUnit 4 has run a class's rules and set-up, and turns to its tests. */
  public static void endSetUp(@Nullable Object runner, @Nullable Throwable none) {
    Tests.endSetUp();
  }

  /** The main thread ends with that exception. */
  public static void die(Object thread, @Nullable Throwable thrown) {
    if (thrown != null && !Failures.isKnown(thrown)) {
      Tests.failRun(Failures.culpritOr(thrown, "main"), thrown);
    }
  }

  /** Replaces what the innermost stage does first when it ends, with what it throws. */
  static void atEnd(Consumer<@Nullable Throwable> action) {
    Stage stage = INNERMOST.get();
    if (stage != null) {
      stage.atEnd = action;
    }
  }

  static void reopenContainer() {
    Stage stage = INNERMOST.get();
    if (stage != null && stage.hasContainer && stage.testClass != null) {
      Tests.beginContainer(stage.testClass);
    }
  }

  static String testClassOr(String otherwise) {
    Stage stage = INNERMOST.get();
    return stage == null || stage.testClass == null ? otherwise : stage.testClass;
  }

  /** A launcher can be told to do without listeners. One within a test is that test's affair. */
  private static boolean wentUnheard(Stage stage) {
    return stage.heardPlatforms == Tests.HEARD_PLATFORMS.get()
        && Tests.RUNNING_PLATFORMS.get() == 0;
  }

  private static void fail(Stage stage, Throwable thrown) {
    // That is how JUnit 4 stops at an earlier failure.
    boolean isStopped = thrown.getClass().getName().endsWith(".StoppedByUserException");
    if (isStopped || Failures.isKnown(thrown)) {
      return;
    }
    if (stage.testClass != null) {
      Tests.failClass(stage.testClass, thrown);
    } else {
      Tests.failRun(Failures.culpritOr(thrown, "the test run"), thrown);
    }
  }
}
