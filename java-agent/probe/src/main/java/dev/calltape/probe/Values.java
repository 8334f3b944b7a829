package dev.calltape.probe;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Describes an object in one long, so that most objects cost the native library no JNI call.
 *
 * <pre>
 * 63     56 55      32 31                              0
 * | flags  | type id  | identity, or a string's length |
 * </pre>
 *
 * <p>The native library's {@code description.rs} has the flags. It makes each class's plan, an
 * array of the class's description and then the {@link FieldLoads loads} of its fields.
 */
final class Values extends ClassValue<long[]> {
  private static final long STRING = 1L << 56;
  private static final long TAKES_IDENTITY = 1L << 57;

  private static final Values PLANS = new Values();
  private static final long[] UNKNOWN_TYPE = {0};

  private Values() {}

  @Override
  protected long[] computeValue(Class<?> type) {
    return Bridge.plan(type);
  }

  /**
   * The bits to pass for a value. If its plan has loads, its fields are staged under {@code
   * position} first.
   */
  @ForceInline
  static long bits(long recording, int position, long primitive, @Nullable Object ref) {
    return ref == null ? primitive : describeAndStage(recording, position, ref);
  }

  /** The native library calls this too, for the objects that it finds inside others. */
  static long describe(@Nullable Object ref) {
    if (ref == null) {
      return 0;
    }
    return ref instanceof String
        ? STRING | ((String) ref).length()
        : withIdentity(plan(ref)[0], ref);
  }

  private static long describeAndStage(long recording, int position, Object ref) {
    if (ref instanceof String) {
      return describe(ref);
    }
    long[] plan = plan(ref);
    long description = withIdentity(plan[0], ref);
    if (plan.length > 1) {
      FieldLoads.stage(recording, position, description, ref, plan);
    }
    return description;
  }

  @ForceInline
  private static long withIdentity(long type, Object ref) {
    return (type & TAKES_IDENTITY) == 0
        ? type
        : type | Integer.toUnsignedLong(System.identityHashCode(ref));
  }

  @ForceInline
  private static long[] plan(Object ref) {
    try {
      return PLANS.get(ref.getClass());
    } catch (OutOfMemoryError noRoomForPlan) {
      return UNKNOWN_TYPE;
    }
  }
}
