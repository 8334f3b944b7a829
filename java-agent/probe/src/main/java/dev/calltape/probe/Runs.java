package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/** The {@link Scopes} in which a task is run, whatever runs it. */
public final class Runs {
  private Runs() {}

  /** In a class that shows no sign of running others' tasks. */
  @ForceInline
  public static @Nullable Object calling(@Nullable Object task) {
    try {
      return Tasks.anyLinked && task != null ? begin(task, Shared.RUNNER_ANYBODY) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  @ForceInline
  public static @Nullable Object running(@Nullable Object task) {
    try {
      return Tasks.anyLinked && task != null ? begin(task, Shared.RUNNER_EXECUTOR) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** In a method that takes things from a queue. */
  @ForceInline
  public static @Nullable Object draining(@Nullable Object task) {
    try {
      return Tasks.anyLinked && task != null
          ? begin(task, task instanceof Runnable ? Shared.RUNNER_DRAINER : Shared.RUNNER_EXECUTOR)
          : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** For what was {@link Givings#awaited}. */
  @ForceInline
  public static @Nullable Object callingBack(@Nullable Object callback) {
    try {
      return Tasks.anyLinked && callback != null ? begin(callback, Shared.RUNNER_SOURCE) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  @ForceInline
  public static @Nullable Object callingEachBack(@Nullable Object callback) {
    try {
      return Tasks.anyLinked && callback != null
          ? begin(callback, Shared.RUNNER_SHARED_SOURCE)
          : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  @ForceInline
  public static @Nullable Object lending(Object borrower) {
    try {
      return Tasks.anyLinked ? begin(borrower, Shared.RUNNER_LENDER) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** A class puts this on a queue, and may drain that within the same request. It is no scope. */
  public static @Nullable Object queueing(@Nullable Object item) {
    try {
      if (RecordingCount.isAny && item instanceof Runnable) {
        Bridge.queued(Recordings.current(), item);
      }
    } catch (VirtualMachineError noRoom) {
      // Its origin is then not known.
    }
    return null;
  }

  /** The thread waits for connections. If it is a library's, it will serve anybody from now on. */
  public static void listening() {
    try {
      if (RecordingCount.isAny && Bridge.retire(Recordings.current())) {
        Recordings.end();
      }
    } catch (VirtualMachineError noRoom) {
      // It is asked again at its next wait.
    }
  }

  @DontInline
  private static @Nullable Object begin(Object task, int runner) {
    long outer = RecordingCount.isAny ? Recordings.current() : 0;
    long run = Bridge.run(outer, task, runner, Thread.currentThread());
    if (run == Shared.AT_ONCE) {
      return Givings.TOKEN;
    }
    return Recordings.adopt(run) == 0 ? null : task;
  }
}
