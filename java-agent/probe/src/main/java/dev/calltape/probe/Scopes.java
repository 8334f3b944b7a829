package dev.calltape.probe;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Ends what a hook has begun around a method or a call. It takes the token that the hook returned,
 * which is null if there was nothing to begin. Like the hooks of {@link Tasks}, it throws nothing.
 */
public final class Scopes {
  private Scopes() {}

  @ForceInline
  public static void leave(@Nullable Object token) {
    try {
      if (token != null) {
        end(token, true, null, null);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @ForceInline
  public static void leave(boolean result, @Nullable Object token) {
    try {
      if (token != null) {
        end(token, result, null, null);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @ForceInline
  public static void leave(@Nullable Object result, @Nullable Object token) {
    try {
      if (token != null) {
        end(token, true, result, null);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  public static void threw(Object thrown, @Nullable Object token) {
    try {
      if (token != null) {
        end(token, false, null, thrown);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @DontInline
  private static void end(
      Object token, boolean hasSucceeded, @Nullable Object result, @Nullable Object thrown) {
    if (token == Givings.TOKEN) {
      Bridge.given(Recordings.current(), !hasSucceeded);
    } else if (token == Streams.IS_CONNECTING) {
      Streams.IS_CONNECTING.remove();
    } else if (token instanceof Serving) {
      ((Serving) token).end(thrown);
    } else if (token instanceof Queues) {
      ((Queues) token).end(hasSucceeded, result);
    } else {
      Tasks.left(token);
    }
  }
}
