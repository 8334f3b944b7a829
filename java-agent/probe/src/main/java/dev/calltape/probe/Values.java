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

  private static final long HAS_CONTENTS = 1L << 58;
  private static final long HAS_LOADS = 1L << 59;

  private static final Values PLANS = new Values();
  private static final long[] UNKNOWN_TYPE = {HAS_CONTENTS};

  /**
   * A plan takes heap, and each try on a full heap costs a full collection. So a class that failed
   * waits this long.
   */
  private static final long RETRY_NANOS = 1_000_000_000;

  private static final long[] FAILED_AT = new long[1024];
  private static boolean heapWasFull;

  private Values() {}

  /** Plans the two classes that are first seen when there is no room to do so. */
  static void warmUp(Class<?>[] outdated) {
    for (Class<?> type : outdated) {
      PLANS.remove(type);
    }
    PLANS.get(OutOfMemoryError.class);
    PLANS.get(StackOverflowError.class);
    describe(PLANS);
  }

  @Override
  protected long[] computeValue(Class<?> type) {
    return Bridge.plan(type);
  }

  /** Whether there is nothing to read in the objects of these descriptions, or-ed together. */
  @ForceInline
  static boolean isPlain(long descriptions) {
    return (descriptions & (STRING | HAS_CONTENTS)) == 0;
  }

  /** If the object's plan has loads, this stages its fields under {@code position}. */
  @ForceInline
  static void stage(long recording, int position, long description, @Nullable Object ref) {
    if (ref != null && (description & HAS_LOADS) != 0) {
      FieldLoads.stage(recording, position, description, ref, plan(ref));
    }
  }

  /** The bits to pass for an event's only value, which is staged. */
  static long staged(long recording, long primitive, @Nullable Object ref) {
    long bits = primitive | describe(ref);
    stage(recording, 0, bits, ref);
    return bits;
  }

  /**
   * Zero for null. The native library calls this too, for the objects that it finds inside others.
   */
  @ForceInline
  static long describe(@Nullable Object ref) {
    if (ref == null) {
      return 0;
    }
    return ref instanceof String
        ? STRING | ((String) ref).length()
        : withIdentity(plan(ref)[0], ref);
  }

  @ForceInline
  private static long withIdentity(long type, Object ref) {
    return (type & TAKES_IDENTITY) == 0
        ? type
        : type | Integer.toUnsignedLong(System.identityHashCode(ref));
  }

  @ForceInline
  private static long[] plan(Object ref) {
    Class<?> type = ref.getClass();
    try {
      return heapWasFull && hasJustFailed(type) ? UNKNOWN_TYPE : PLANS.get(type);
    } catch (OutOfMemoryError noRoomForPlan) {
      FAILED_AT[slot(type)] = System.nanoTime() | 1;
      heapWasFull = true;
      Bridge.heapWasFull();
      return UNKNOWN_TYPE;
    }
  }

  private static boolean hasJustFailed(Class<?> type) {
    long failedAt = FAILED_AT[slot(type)];
    return failedAt != 0 && System.nanoTime() - failedAt < RETRY_NANOS;
  }

  private static int slot(Class<?> type) {
    return System.identityHashCode(type) & FAILED_AT.length - 1;
  }
}
