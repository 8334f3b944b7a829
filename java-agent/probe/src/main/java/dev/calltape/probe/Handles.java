package dev.calltape.probe;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the writes that go through a {@code Field}, a field updater, a handle or {@code
 * Unsafe}. An error is swallowed, as in {@link Events}.
 */
public final class Handles {
  private static final Object NULL = new Object();

  /**
   * What this thread's {@code getAndUpdate} last tried to store, which its caller cannot see: a
   * box, {@link #NULL}, or a weak reference, since an unwoven caller leaves it here.
   */
  private static final ThreadLocal<@Nullable Object> PROPOSED = new ThreadLocal<>();

  private Handles() {}

  public static void proposed(int value) {
    propose(true, value, null);
  }

  public static void proposed(long value) {
    propose(true, value, null);
  }

  public static void proposed(@Nullable Object value) {
    propose(false, 0, value);
  }

  private static void propose(boolean isNumber, long bits, @Nullable Object ref) {
    try {
      if (!RecordingCount.isAny || Recordings.current() == 0) {
        return;
      }
      // An earlier one must not stay if the heap has no room for this one.
      PROPOSED.set(null);
      if (isNumber) {
        PROPOSED.set(bits);
      } else {
        PROPOSED.set(ref == null ? NULL : new WeakReference<>(ref));
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @DontInline
  static void wroteReflectively(Object field, @Nullable Object owner, int site) {
    try {
      long recording = Recordings.current();
      if (recording != 0
          && (owner == null || !wroteInstanceField(recording, (Field) field, owner, site))) {
        Bridge.wroteReflectively(
            recording, site, Values.describe(owner), owner, Values.describeType(field), field);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  /** Returns false if it takes JNI to tell which field it is, or to read it. */
  private static boolean wroteInstanceField(long recording, Field field, Object owner, int site) {
    if (!Values.canCopy() || !Loads.isInstanceField(field)) {
      return false;
    }
    Plan plan = Values.plan(owner);
    if (plan.way != Shared.WAY_FIELDS) {
      return !Values.mayHaveRecordedFields(owner);
    }
    long offset = Loads.offsetOfInstanceField(field);
    for (int index = 0, at = Shared.PLACE_PARTS + 1; at < plan.words.length; index++) {
      long load = plan.words[at];
      if (load >>> Shared.OFFSET_SHIFT == offset) {
        boolean isPrimitive = (byte) load == Shared.LOAD_PRIMITIVE;
        Object ref = isPrimitive ? null : Loads.reference(owner, load);
        long bits = isPrimitive ? Loads.number(owner, load) : Values.take(recording, 0, ref);
        Bridge.wroteShownField(
            recording, site, Values.describe(owner, plan), owner, index, bits, ref);
        return true;
      }
      // It steps over the words of slots.
      at += (index + 1) % Shared.SLOTS_IN_WORD == 0 ? 2 : 1;
    }
    return false;
  }

  /** Its result says whether the value is known. */
  @DontInline
  static void updated(Object updater, Object owner, int site) {
    try {
      if (Recordings.current() == 0) {
        return;
      }
      Object value = PROPOSED.get();
      PROPOSED.set(null);
      value = value instanceof WeakReference ? ((WeakReference<?>) value).get() : value;
      long isKnown = value == null ? 0 : 1;
      wrote(updater, owner, 0, 0, null, 0, value == NULL ? null : value, isKnown, null, site);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @DontInline
  static void wrote(
      Object handle,
      @Nullable Object owner,
      long offset,
      long expectedBits,
      @Nullable Object expected,
      long valueBits,
      @Nullable Object value,
      long resultBits,
      @Nullable Object result,
      int site) {
    try {
      long recording = Recordings.current();
      // With an offset and no owner, Unsafe writes outside the heap.
      if (recording != 0 && (owner == null ? offset == 0 : Values.mayHaveRecordedFields(owner))) {
        Bridge.wroteThrough(
            recording,
            site,
            Values.describeType(handle),
            handle,
            Values.describe(owner),
            owner,
            offset,
            expectedBits,
            expected,
            valueBits,
            value,
            resultBits,
            result);
      }
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }

  @DontInline
  static void mayWriteUnseen(@Nullable Object handle, int site) {
    try {
      Bridge.mayWriteUnseen(site, handle == null ? 0 : Values.describeType(handle), handle);
    } catch (VirtualMachineError noRoom) {
      // See the class comment.
    }
  }
}
