package dev.calltape.probe;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * The hooks that follow work to other threads. A hand-off leaves a link under the task's object, in
 * a weak table of the native library. Whoever runs that object finds it, and records a branch until
 * the task is left.
 *
 * <p>They run inside the JDK's executors, so each catches for all that it calls: when the stack or
 * the heap is full, a link is lost. Only the call of a hook itself can overflow, as the executor's
 * own calls beside it would.
 */
public final class Tasks {
  /** Until something is linked, running a task costs one read. */
  static volatile boolean anyLinked;

  /** The pool that runs virtual threads, once it has been seen. */
  private static @Nullable Object scheduler;

  private Tasks() {}

  public static void submitted(@Nullable Object task) {
    try {
      handOff(task, Shared.HAND_OFF_TASK);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** This pool runs its tasks in order. */
  public static void pooled(Object pool, @Nullable Object task) {
    try {
      if (RecordingCount.isAny && task != null) {
        link(task, Shared.HAND_OFF_TASK, pool);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** Waking a virtual thread pushes a task too, but hands nothing off. */
  public static void pushed(@Nullable Object task, @Nullable Object pool) {
    try {
      if (RecordingCount.isAny && !schedulesVirtualThreads(pool)) {
        handOff(task, Shared.HAND_OFF_TASK);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void started(Object thread) {
    try {
      handOff(thread, Shared.HAND_OFF_THREAD);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void staged(Object completion) {
    try {
      handOff(completion, Shared.HAND_OFF_STAGE);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void repeated(Object task) {
    try {
      handOff(task, Shared.HAND_OFF_REPEAT);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void launched(Object continuation) {
    try {
      handOff(continuation, Shared.HAND_OFF_COROUTINE);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void rejected(@Nullable Object task) {
    try {
      if (RecordingCount.isAny && task != null && Recordings.current() != 0) {
        Bridge.withdraw(task, true);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** It was taken from its queue, and will not run. */
  public static void dropped(@Nullable Object task) {
    try {
      if (anyLinked && task != null) {
        Bridge.withdraw(task, false);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void drained(Object tasks) {
    try {
      for (Object task : (List<?>) tasks) {
        dropped(task);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void entered(Object continuation) {
    try {
      isNested(continuation);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void run(@Nullable Object task) {
    try {
      if (anyLinked && task != null && !isNested(task)) {
        follow(task);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** A pool's thread goes on to this task. */
  public static void next(@Nullable Object task) {
    try {
      idle();
      run(task);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /**
   * A pool's thread that was waiting when the agent came gets its next task in code without hooks.
   */
  public static void beginning(@Nullable Object task) {
    try {
      if (anyLinked && task != null && Bridge.isLinked(task) && !nest(task, 0)) {
        takeUp(task);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** A future gets this exception, which may have passed no recorded call. */
  public static void failed(Object task, @Nullable Object thrown) {
    try {
      if (anyLinked && thrown != null) {
        long recording = !RecordingCount.isAny ? 0 : Recordings.current();
        Bridge.fail(recording, task, thrown, Thread.currentThread());
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void left(Object task) {
    try {
      if (RecordingCount.isAny) {
        leave(task, true);
        nest(task, -1);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** The thread is done with all tasks. */
  public static void idle() {
    try {
      boolean mayHaveTask = RecordingCount.isAny;
      while (mayHaveTask) {
        mayHaveTask = leave(null, true);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /**
   * The loop in the {@code resumeWith} of {@code first} gives a result to the next continuation.
   */
  public static void resuming(Object continuation, @Nullable Object result, Object first) {
    try {
      if (anyLinked) {
        leave(first, false);
        Recordings.adopt(
            Bridge.resume(
                Recordings.current(), first, continuation, result, Thread.currentThread()));
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** Called by the native library on a new platform thread. */
  static void threadBegins() {
    run(Thread.currentThread());
  }

  /**
   * A task passes several hooks, and may be run again from within itself. Only the outermost
   * counts.
   */
  private static boolean isNested(Object task) {
    return RecordingCount.isAny && nest(task, 1);
  }

  private static void handOff(@Nullable Object task, int kind) {
    if (RecordingCount.isAny && task != null) {
      link(task, kind, null);
    }
  }

  @DontInline
  private static void link(Object task, int kind, @Nullable Object pool) {
    long recording = Recordings.current();
    if (recording != 0) {
      anyLinked = true;
      Bridge.handOff(recording, task, kind, pool);
    }
  }

  @DontInline
  private static void follow(Object task) {
    if (Bridge.isLinked(task)) {
      takeUp(task);
    }
  }

  @DontInline
  private static void takeUp(Object task) {
    Recordings.adopt(Bridge.follow(Recordings.current(), task, Thread.currentThread()));
  }

  @DontInline
  private static boolean leave(@Nullable Object task, boolean suspends) {
    long recording = Recordings.current();
    if (recording != 0 && Bridge.leave(recording, task, suspends)) {
      Recordings.end();
      return true;
    }
    return false;
  }

  @DontInline
  private static boolean nest(Object task, int change) {
    long recording = Recordings.current();
    return recording != 0 && Bridge.nest(recording, task, change);
  }

  private static boolean schedulesVirtualThreads(@Nullable Object pool) {
    if (pool != scheduler
        && pool != null
        && pool.getClass() == ForkJoinPool.class
        && ((ForkJoinPool) pool)
            .getFactory()
            .getClass()
            .getName()
            .startsWith("java.lang.VirtualThread")) {
      scheduler = pool;
    }
    return pool != null && pool == scheduler;
  }
}
