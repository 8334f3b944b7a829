package dev.calltape.probe;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Lets the JIT drop the probes until something is recorded. It takes a call site's target for a
 * constant, and discards the code that relied on that when the target changes. The targets are
 * never called.
 */
final class Standby {
  private static final @Nullable MethodHandle ASLEEP = target();
  private static final @Nullable MutableCallSite SITE =
      ASLEEP == null ? null : new MutableCallSite(ASLEEP);

  /** Made ahead, since the first recording may start on a full stack or heap. */
  private static final @Nullable MethodHandle AWAKE = target();

  private Standby() {}

  @ForceInline
  static boolean isAsleep() {
    return SITE != null && SITE.getTarget() == ASLEEP;
  }

  /** Each change has the JIT compile all woven code again. */
  static void setAsleep(boolean isAsleep) {
    if (SITE != null && AWAKE != null && isAsleep != isAsleep()) {
      SITE.setTarget(isAsleep ? ASLEEP : AWAKE);
    }
  }

  /** A new handle each time. Classes that are woven ahead of time may have no JIT. */
  private static @Nullable MethodHandle target() {
    try {
      return Control.IS_AHEAD_OF_TIME
          ? null
          : MethodHandles.publicLookup()
              .findStatic(Thread.class, "yield", MethodType.methodType(void.class));
    } catch (ReflectiveOperationException staysAwake) {
      return null;
    }
  }
}
