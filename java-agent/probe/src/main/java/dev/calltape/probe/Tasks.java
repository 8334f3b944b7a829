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
 * <p>They run inside the JDK's executors, so they throw nothing: when the stack or the heap is
 * full, a link is lost.
 */
public final class Tasks {
  // The tape format's HandOffKind.
  private static final int TASK = 0;
  private static final int THREAD = 1;
  private static final int STAGE = 2;
  private static final int REPEAT = 3;
  private static final int COROUTINE = 4;

  /** Until something is linked, running a task costs one read. */
  static volatile boolean anyLinked;

  /** The pool that runs virtual threads, once it has been seen. */
  private static @Nullable Object scheduler;

  private Tasks() {}

  public static void submitted(@Nullable Object task) {
    handOff(task, TASK);
  }

  /** Waking a virtual thread pushes a task too, but hands nothing off. */
  public static void pushed(@Nullable Object task, @Nullable Object pool) {
    if (Recordings.open != 0 && !schedulesVirtualThreads(pool)) {
      handOff(task, TASK);
    }
  }

  public static void started(Object thread) {
    handOff(thread, THREAD);
  }

  public static void staged(Object completion) {
    handOff(completion, STAGE);
  }

  public static void repeated(Object task) {
    handOff(task, REPEAT);
  }

  public static void launched(Object continuation) {
    handOff(continuation, COROUTINE);
  }

  public static void rejected(@Nullable Object task) {
    try {
      if (Recordings.open != 0 && task != null && Recordings.current() != 0) {
        Bridge.withdraw(task, true);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  /** It was taken from its queue, and will not run. */
  public static void dropped(@Nullable Object task) {
    if (anyLinked && task != null) {
      Bridge.withdraw(task, false);
    }
  }

  public static void drained(Object tasks) {
    for (Object task : (List<?>) tasks) {
      dropped(task);
    }
  }

  /**
   * A task passes several hooks, and may be run again from within itself. Only the outermost
   * counts.
   */
  private static boolean isNested(Object task) {
    return Recordings.open != 0 && nest(task, 1);
  }

  public static void entered(Object continuation) {
    isNested(continuation);
  }

  public static void run(@Nullable Object task) {
    if (anyLinked && task != null && !isNested(task)) {
      follow(task);
    }
  }

  /** A pool's thread goes on to this task. */
  public static void next(@Nullable Object task) {
    idle();
    run(task);
  }

  public static void left(Object task) {
    if (Recordings.open != 0) {
      leave(task, true);
      nest(task, -1);
    }
  }

  /** The thread is done with all tasks. */
  public static void idle() {
    boolean mayHaveTask = Recordings.open != 0;
    while (mayHaveTask) {
      mayHaveTask = leave(null, true);
    }
  }

  /**
   * The loop in the {@code resumeWith} of {@code first} gives a result to the next continuation.
   */
  public static void resuming(Object continuation, @Nullable Object result, Object first) {
    if (anyLinked) {
      leave(first, false);
      try {
        Recordings.adopt(
            Bridge.resume(
                Recordings.current(), first, continuation, result, Thread.currentThread()));
      } catch (VirtualMachineError overflow) {
        // See the class comment.
      }
    }
  }

  /** Called by the native library on a new platform thread. */
  static void threadBegins() {
    run(Thread.currentThread());
  }

  private static void handOff(@Nullable Object task, int kind) {
    if (Recordings.open != 0 && task != null) {
      link(task, kind);
    }
  }

  @DontInline
  private static void link(Object task, int kind) {
    try {
      long recording = Recordings.current();
      if (recording != 0) {
        anyLinked = true;
        Bridge.handOff(recording, task, kind);
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  private static void follow(Object task) {
    try {
      if (Bridge.isLinked(task)) {
        Recordings.adopt(Bridge.follow(Recordings.current(), task, Thread.currentThread()));
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
  }

  @DontInline
  private static boolean leave(@Nullable Object task, boolean suspends) {
    try {
      long recording = Recordings.current();
      if (recording != 0 && Bridge.leave(recording, task, suspends)) {
        Recordings.end();
        return true;
      }
    } catch (VirtualMachineError overflow) {
      // See the class comment.
    }
    return false;
  }

  @DontInline
  private static boolean nest(Object task, int change) {
    try {
      long recording = Recordings.current();
      return recording != 0 && Bridge.nest(recording, task, change);
    } catch (VirtualMachineError overflow) {
      return false;
    }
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
