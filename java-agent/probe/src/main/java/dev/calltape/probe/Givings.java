package dev.calltape.probe;

import java.util.concurrent.Executor;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Scopes} in which an executor is given a task. The native library's {@code givings.rs}
 * says what is followed from within one.
 */
public final class Givings {
  static final Object TOKEN = new Object();

  private Givings() {}

  @ForceInline
  public static @Nullable Object to(@Nullable Object task, int kind) {
    try {
      return RecordingCount.isAny ? begin(task, kind, true) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** An own method with such a name may do anything, unless its class says that it executes. */
  @ForceInline
  public static @Nullable Object toOwn(@Nullable Object receiver, @Nullable Object task, int kind) {
    try {
      return RecordingCount.isAny ? begin(task, kind, receiver instanceof Executor) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** A method reference has no body for a hook. */
  @ForceInline
  public static @Nullable Object toLambda(@Nullable Object executor, @Nullable Object task) {
    try {
      return RecordingCount.isAny && executor != null ? beginIfLambda(executor, task) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** A callback will go on with the caller's work. It is no scope. */
  public static void awaited(@Nullable Object callback) {
    try {
      Scopes.leave(toOwn(null, callback, Shared.GIVEN_AS_LISTENER));
    } catch (VirtualMachineError noRoom) {
      // It is then not followed.
    }
  }

  /** Any other connection of Reactor Netty's may outlast its first request, and serve all. */
  public static void awaitedBody(Object body) {
    try {
      Object reader = RecordingCount.isAny ? Accessors.read(body, "parent") : null;
      if (reader != null && reader.getClass().getName().endsWith(".HttpClientOperations")) {
        awaited(body);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
  }

  /** For what sets a queue's runner going, or makes a connection ready for its next request. */
  public static @Nullable Object nothing() {
    try {
      return to(null, Shared.GIVEN_UNFOLLOWED);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  @DontInline
  private static @Nullable Object beginIfLambda(Object executor, @Nullable Object task) {
    // One that holds nothing, as Runnable::run, may run the task where no hook sees it.
    return executor.getClass().isSynthetic() && Bridge.hasFields(Recordings.current(), executor)
        ? begin(task, Shared.GIVEN_NOW, false)
        : null;
  }

  @DontInline
  private static @Nullable Object begin(@Nullable Object task, int kind, boolean isExecutor) {
    long recording = Recordings.current();
    if (recording == 0) {
      return null;
    }
    Tasks.anyLinked = true;
    return Bridge.giving(recording, task, kind, isExecutor) ? TOKEN : null;
  }
}
