package dev.calltape.junit;

import dev.calltape.probe.Aside;
import dev.calltape.probe.Harness;
import java.util.IdentityHashMap;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Records the tests of Kotest. They are coroutines, which change threads and take turns on one, and
 * the JUnit Platform may hear of a test only after it has run. So the agent calls the public
 * methods from hooks in Kotest's engine.
 */
@SuppressWarnings("ReferenceEquality")
public final class KotestListener {
  /** A call of a hooked method. */
  private static final class Step {
    final @Nullable Step outer = INNERMOST.get();
    final @Nullable KotestScope scope;
    final boolean hasEntered;

    Step(@Nullable KotestScope scope) {
      this.scope = scope;
      hasEntered = scope != null && scope.enter();
    }
  }

  private static final ThreadLocal<@Nullable Step> INNERMOST = new ThreadLocal<>();

  /** By the continuation that waits for its end. */
  private static final IdentityHashMap<Object, KotestScope> RUNNING = new IdentityHashMap<>();

  private static volatile boolean hasHeardSpec;
  private static volatile boolean hasHeardTest;

  private KotestListener() {}

  /** A release that lacks the hooked methods is left to the {@link PlatformListener}. */
  static boolean hears(boolean ofSpec) {
    return ofSpec ? hasHeardSpec : hasHeardTest;
  }

  /** The subject is null when the function is entered again, after a suspension. */
  public static void enter(Object continuation, @Nullable Object subject)
      throws ReflectiveOperationException {
    if (subject == null) {
      resume(continuation, null);
      return;
    }
    KotestScope scope = null;
    // Kotlin's own classes are called meanwhile, and are woven.
    Aside recordings = new Aside();
    recordings.exchange();
    try {
      boolean isTest = subject.getClass().getName().endsWith(".TestCase");
      scope = isTest ? KotestScope.ofTest(subject) : KotestScope.ofSpec(subject);
      register(continuation, scope, isTest ? KotestScope.get(subject, "getParent") : null);
      if (isTest) {
        hasHeardTest = true;
      } else {
        hasHeardSpec = true;
      }
    } finally {
      recordings.exchange();
      INNERMOST.set(new Step(scope));
    }
    scope.begin();
  }

  public static void run(Object interceptor, @Nullable Object none) {
    KotestScope scope = current();
    if (scope != null) {
      scope.run();
    }
  }

  /** For a test that was skipped, the result is the reason or null. */
  public static void finish(Object continuation, @Nullable Object result)
      throws ReflectiveOperationException {
    KotestScope scope = current();
    if (scope != null && (result == null || result instanceof String)) {
      scope.finish(Harness.ABORTED, null);
    } else if (scope != null && result != null) {
      Throwable thrown = (Throwable) KotestScope.get(result, "getErrorOrNull");
      scope.finish(thrown == null ? Harness.PASSED : Harness.FAILED, thrown);
    }
  }

  public static void returned(Object self, @Nullable Object result) {
    if (!Continuations.isSuspension(result)) {
      end(Harness.PASSED, null);
    }
    pause(self, null);
  }

  public static void threw(Object self, @Nullable Object thrown) {
    // A container that times out cancels its tests.
    end(
        thrown instanceof CancellationException ? Harness.ABORTED : Harness.FAILED,
        (Throwable) thrown);
    pause(self, null);
  }

  public static void resume(Object continuation, @Nullable Object none)
      throws IllegalAccessException {
    KotestScope scope = null;
    try {
      scope = scopeOf(continuation);
    } finally {
      INNERMOST.set(new Step(scope));
    }
  }

  public static void pause(Object self, @Nullable Object none) {
    Step step = INNERMOST.get();
    if (step != null) {
      INNERMOST.set(step.outer);
      if (step.scope != null && step.hasEntered) {
        step.scope.leave();
      }
    }
  }

  private static void end(int outcome, @Nullable Throwable thrown) {
    KotestScope scope = current();
    if (scope != null) {
      scope.finish(outcome, thrown);
      synchronized (RUNNING) {
        RUNNING.values().remove(scope);
      }
    }
  }

  private static @Nullable KotestScope current() {
    Step step = INNERMOST.get();
    return step == null ? null : step.scope;
  }

  private static void register(Object continuation, KotestScope scope, @Nullable Object parent) {
    synchronized (RUNNING) {
      for (KotestScope outer : RUNNING.values()) {
        if (parent != null && outer.testCase == parent) {
          outer.hasChildren = true;
        }
      }
      RUNNING.put(continuation, scope);
    }
  }

  private static @Nullable KotestScope scopeOf(Object continuation) throws IllegalAccessException {
    synchronized (RUNNING) {
      Object caller = Continuations.callerOf(continuation);
      while (caller != null && !RUNNING.containsKey(caller)) {
        caller = Continuations.callerOf(caller);
      }
      return RUNNING.get(caller);
    }
  }
}
