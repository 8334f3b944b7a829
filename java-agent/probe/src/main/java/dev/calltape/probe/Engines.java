package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * The hooks within test engines, for what their listeners are not told, or not on the right thread.
 * Each is passed on to a class of {@code calltape-junit.jar}.
 */
public final class Engines {
  private static final String PLATFORM = "PlatformTasks";
  private static final String KOTEST = "KotestListener";

  private Engines() {}

  public static void taskBegins(Object task) {
    tell(PLATFORM, "begin", task, null);
  }

  public static void taskEnds(Object task) {
    tell(PLATFORM, "end", task, null);
  }

  public static void kotestEnters(@Nullable Object specOrTest, Object continuation) {
    tell(KOTEST, "enter", continuation, specOrTest);
  }

  public static void kotestRuns(Object interceptor) {
    tell(KOTEST, "run", interceptor, null);
  }

  public static void kotestFinishes(@Nullable Object result, Object continuation) {
    tell(KOTEST, "finish", continuation, result);
  }

  public static void kotestReturns(@Nullable Object result, Object self) {
    tell(KOTEST, "returned", self, result);
  }

  public static void kotestThrows(Object thrown, Object self) {
    tell(KOTEST, "threw", self, thrown);
  }

  public static void kotestResumes(Object continuation) {
    tell(KOTEST, "resume", continuation, null);
  }

  public static void kotestPauses(Object continuation) {
    tell(KOTEST, "pause", continuation, null);
  }

  /** The first argument is an object of the engine's, whose loader sees the listeners. */
  private static void tell(String listener, String event, Object first, @Nullable Object second) {
    if (!Control.isStarted) {
      return;
    }
    try {
      Harness.listenerFor(listener, first)
          .getMethod(event, Object.class, Object.class)
          .invoke(null, first, second);
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError unheard) {
      Bridge.doubtResult();
    }
  }
}
