package dev.calltape.probe;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** What the native library has said of a class, which this does not keep alive. */
final class Plan extends WeakReference<Class<?>> {
  final long description;

  /** For {@link Copies}, if it can copy the class's objects. */
  final long @Nullable [] loads;

  /** Takes what {@link Bridge#plan} returns. */
  Plan(@Nullable Class<?> type, long... plan) {
    super(type);
    description = plan[0];
    loads = plan.length > 1 ? plan : null;
  }
}
