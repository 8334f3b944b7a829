package dev.calltape.probe;

import static dev.calltape.probe.Shared.HAS_CONTENTS;
import static dev.calltape.probe.Shared.STRING;
import static dev.calltape.probe.Shared.TAKES_IDENTITY;
import static dev.calltape.probe.Shared.WATCHED;
import static dev.calltape.probe.Shared.WAY_NONE;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Describes an object in one long, so that most objects cost the native library no JNI call. Its
 * {@code description.rs} has the layout. It makes each class's {@link Plan}.
 */
final class Values extends ClassValue<Plan> {
  private static final Values PLANS = new Values();
  private static final Plan UNKNOWN_TYPE = new Plan(null, HAS_CONTENTS);
  static Plan stringPlan = new Plan(null, STRING | HAS_CONTENTS);

  /**
   * By a class's identity hash, first come first served. It takes half as many loads as {@link
   * #PLANS}, and is unused with {@code record-identity=false}.
   */
  private static final @Nullable Plan[] SHORTCUTS = new Plan[4096];

  private static boolean takesIdentities;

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
    Arrays.fill(SHORTCUTS, null);
    stringPlan = PLANS.computeValue(String.class);
    takesIdentities = (PLANS.get(OutOfMemoryError.class).description & TAKES_IDENTITY) != 0;
    PLANS.get(StackOverflowError.class);
    describe(PLANS);
  }

  @Override
  protected Plan computeValue(Class<?> type) {
    // Planning may load classes, and so run another agent's woven code, in the midst of a snapshot.
    long recording = Recordings.swap(0);
    try {
      return new Plan(type, Bridge.plan(type));
    } finally {
      Recordings.swap(recording);
    }
  }

  /** Whether {@link Loads} can be used. */
  static boolean canCopy() {
    return stringPlan.way != WAY_NONE;
  }

  /** Describes the event's value at {@code position}, and copies it if it can. */
  @ForceInline
  static long take(long recording, int position, @Nullable Object ref) {
    if (ref == null) {
      return 0;
    }
    Plan plan = plan(ref);
    long description = describe(ref, plan);
    return plan.way == WAY_NONE
        ? description
        : Snapshot.take(recording, position, description, ref, plan);
  }

  /**
   * Zero for null. The native library calls this too, for the objects that it finds inside others.
   */
  @ForceInline
  static long describe(@Nullable Object ref) {
    return ref == null ? 0 : describe(ref, plan(ref));
  }

  @ForceInline
  static long describe(Object ref, Plan plan) {
    long type = plan.description;
    return (type & TAKES_IDENTITY) == 0
        ? type
        : type | Integer.toUnsignedLong(System.identityHashCode(ref));
  }

  /** A mock of a {@code Date} has the fields of one in 1970, and only its identity tells it. */
  static long describeMock(Object mock) {
    if (takesIdentities) {
      plan(mock).description |= TAKES_IDENTITY;
    }
    return describe(mock);
  }

  /** For an object that is read but not recorded. It takes no identity. */
  static long describeType(Object ref) {
    return plan(ref).description;
  }

  static boolean mayHaveRecordedFields(Object ref) {
    return (describeType(ref) & WATCHED) != 0;
  }

  @ForceInline
  static Plan plan(Object ref) {
    if (ref instanceof String) {
      return stringPlan;
    }
    Class<?> type = ref.getClass();
    Plan plan = takesIdentities ? SHORTCUTS[slot(type, SHORTCUTS.length)] : null;
    return plan != null && plan.get() == type ? plan : lookUp(type);
  }

  @DontInline
  private static Plan lookUp(Class<?> type) {
    try {
      if (heapWasFull && hasJustFailed(type)) {
        return UNKNOWN_TYPE;
      }
      Plan plan = PLANS.get(type);
      if (takesIdentities) {
        int slot = slot(type, SHORTCUTS.length);
        Plan earlier = SHORTCUTS[slot];
        if (earlier == null || earlier.get() == null) {
          SHORTCUTS[slot] = plan;
        }
      }
      return plan;
    } catch (OutOfMemoryError noRoomForPlan) {
      FAILED_AT[slot(type, FAILED_AT.length)] = System.nanoTime() | 1;
      heapWasFull = true;
      Bridge.heapWasFull();
      return UNKNOWN_TYPE;
    }
  }

  private static boolean hasJustFailed(Class<?> type) {
    long failedAt = FAILED_AT[slot(type, FAILED_AT.length)];
    return failedAt != 0 && System.nanoTime() - failedAt < RETRY_NANOS;
  }

  @ForceInline
  private static int slot(Class<?> type, int slots) {
    return System.identityHashCode(type) & slots - 1;
  }
}
