package dev.calltape.probe;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the writes that go through a field updater, a handle or {@code Unsafe}. An error is
 * swallowed, as in {@link Events}.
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
      if (Recordings.open == 0 || Recordings.current() == 0) {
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
