package dev.calltape.probe;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Performs the field loads of a plan, which cost several times less here than through JNI. Before
 * JDK 12 this class does not link; plans then have no loads, and the native library reads the
 * fields itself.
 *
 * <p>A load is a field's offset times 16, plus its size in bytes or zero for a reference.
 */
final class FieldLoads {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private FieldLoads() {}

  /** Called by the native library at start-up; it throws if this JDK lacks what the class needs. */
  static void check() {
    UNSAFE.getReference("", offset(String.class, "value"));
  }

  /** Called by the native library while it makes a plan. */
  static long offset(Class<?> declaring, String name) {
    return UNSAFE.objectFieldOffset(declaring, name);
  }

  @DontInline
  static void stage(long recording, int position, long description, Object object, long[] plan) {
    for (int at = 1; at < plan.length; at += 4) {
      Object r0 = reference(object, plan, at);
      Object r1 = reference(object, plan, at + 1);
      Object r2 = reference(object, plan, at + 2);
      Object r3 = reference(object, plan, at + 3);
      Bridge.stageFields(
          recording,
          position,
          description,
          at - 1,
          bits(object, plan, at, r0),
          r0,
          bits(object, plan, at + 1, r1),
          r1,
          bits(object, plan, at + 2, r2),
          r2,
          bits(object, plan, at + 3, r3),
          r3);
    }
  }

  @ForceInline
  private static @Nullable Object reference(Object object, long[] plan, int at) {
    return at < plan.length && (plan[at] & 15) == 0
        ? UNSAFE.getReference(object, plan[at] >>> 4)
        : null;
  }

  @ForceInline
  private static long bits(Object object, long[] plan, int at, @Nullable Object reference) {
    if (at >= plan.length) {
      return 0;
    }
    long offset = plan[at] >>> 4;
    switch ((int) plan[at] & 15) {
      case 1:
        return UNSAFE.getByte(object, offset);
      case 2:
        return UNSAFE.getShort(object, offset);
      case 4:
        return UNSAFE.getInt(object, offset);
      case 8:
        return UNSAFE.getLong(object, offset);
      default:
        return Values.describe(reference);
    }
  }
}
