package dev.calltape.probe;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Performs the loads of a plan, which cost ten times less here than through JNI, and leaves what
 * they find on the handle's slate. What is recorded of it is for the native library to say: its
 * {@code capture/copies} has the layouts of plans and copies. Before JDK 12 its check fails, and no
 * plan has loads.
 *
 * <p>The methods that write take the address to write at, and return the one after.
 */
final class Copies {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int WORD = 8;
  private static final int REGION_BYTES = 520 * WORD;
  private static final int MAX_CONTAINERS = 4;

  /** Set in a returned address if something is left for JNI to read. */
  private static final long MISSED = 1;

  // The kinds of plan.
  private static final int TEXT = 0;
  private static final int PRIMITIVES = 1;
  private static final int ITEMS = 2;
  private static final int FIELDS = 3;

  // A plan's elements.
  private static final int KIND = 1;
  private static final int FIELD_DEPTH = 2;
  private static final int MOST = 3;
  private static final int LOADS = 4;

  private Copies() {}

  /** Called by the native library at start-up; it throws if this JDK lacks what the class needs. */
  static void check() {
    UNSAFE.getReference("", offset(String.class, "value"));
  }

  /** Called by the native library while it makes a plan, and to find a handle's field. */
  static long offset(Class<?> declaring, String name) {
    return UNSAFE.objectFieldOffset(declaring, name);
  }

  /** Copies the event's value at {@code position}, and returns its description with the outcome. */
  @DontInline
  static long make(long recording, int position, long description, Object object, long[] plan) {
    long slate = UNSAFE.getLong(recording);
    if (slate == 0) {
      return description;
    }
    long at = slate + (long) position * REGION_BYTES;
    try {
      return outcome(description, at, contents(at, at + REGION_BYTES, object, plan, 0, 0));
    } catch (StackOverflowError jniWillDo) {
      return description;
    }
  }

  @ForceInline
  private static long outcome(long description, long at, long end) {
    if (end == (at | MISSED)) {
      return description;
    }
    return ((end & MISSED) == 0 ? description & ~Values.UNCOPIED : description) | Values.COPIED;
  }

  /** {@code depth} and {@code containers} count the objects around this one. */
  @ForceInline
  private static long contents(
      long at, long limit, Object object, long[] plan, int depth, int containers) {
    switch ((int) plan[KIND]) {
      case TEXT:
        {
          int coder = UNSAFE.getByte(object, plan[LOADS + 1]);
          long bytes = Math.min(((String) object).length(), plan[MOST]) << coder;
          Object array = UNSAFE.getReference(object, plan[LOADS]);
          return memory(at, limit, coder, array, plan[LOADS + 2], bytes);
        }
      case PRIMITIVES:
        {
          int length = java.lang.reflect.Array.getLength(object);
          long bytes = (long) kept(plan, length, depth, containers) << plan[LOADS + 1];
          return memory(at, limit, length, object, plan[LOADS], bytes);
        }
      case ITEMS:
        return items(at, limit, object, plan, depth, containers);
      case FIELDS:
        return fields(at, limit, object, plan, depth);
      default:
        return at | MISSED;
    }
  }

  @ForceInline
  private static int kept(long[] plan, int size, int depth, int containers) {
    boolean isTooLarge = size > plan[MOST] && depth == plan[FIELD_DEPTH];
    return isTooLarge || containers == MAX_CONTAINERS ? 0 : (int) Math.min(size, plan[MOST]);
  }

  @ForceInline
  private static long memory(
      long at, long limit, int size, @Nullable Object array, long base, long bytes) {
    long end = at + WORD + ((bytes + WORD - 1) & -WORD);
    if (end > limit || array == null) {
      return at | MISSED;
    }
    if (bytes != 0) {
      UNSAFE.copyMemory(array, base, null, at + WORD, bytes);
    }
    return close(at, end, size, bytes);
  }

  @DontInline
  private static long items(
      long at, long limit, Object object, long[] plan, int depth, int containers) {
    Object[] array =
        (Object[]) (plan.length > LOADS ? UNSAFE.getReference(object, plan[LOADS]) : object);
    if (array == null) {
      return at | MISSED;
    }
    int size = plan.length > LOADS + 1 ? UNSAFE.getInt(object, plan[LOADS + 1]) : array.length;
    int kept = kept(plan, size, depth, containers);
    long end = at + WORD;
    // Another thread may have raised the size and not yet swapped the array.
    if (size < 0 || kept > array.length || end + (long) kept * WORD > limit) {
      return at | MISSED;
    }
    for (int index = 0; index < kept; index++) {
      long spared = (long) (kept - 1 - index) * WORD;
      end = value(end, limit - spared, array[index], depth, containers + 1);
    }
    return close(at, end, size, kept);
  }

  @DontInline
  private static long fields(long at, long limit, Object object, long[] plan, int depth) {
    int kept = depth < plan[FIELD_DEPTH] ? plan.length - LOADS : 0;
    long end = at + WORD;
    if (end + (long) kept * WORD > limit) {
      return at | MISSED;
    }
    for (int index = 0; index < kept; index++) {
      long offset = plan[LOADS + index] >>> 4;
      int bytes = (int) plan[LOADS + index] & 15;
      if (bytes == 0) {
        long spared = (long) (kept - 1 - index) * WORD;
        end = value(end, limit - spared, UNSAFE.getReference(object, offset), depth + 1, 0);
      } else {
        UNSAFE.putLong(end & ~MISSED, primitive(object, offset, bytes));
        end += WORD;
      }
    }
    return close(at, end, 0, kept);
  }

  @ForceInline
  private static long primitive(Object object, long offset, int bytes) {
    if (bytes >= 4) {
      return bytes == 4 ? UNSAFE.getInt(object, offset) : UNSAFE.getLong(object, offset);
    }
    return bytes == 1 ? UNSAFE.getByte(object, offset) : UNSAFE.getShort(object, offset);
  }

  /**
   * Writes a description, for which the caller has spared a word, and the copy if there is room. It
   * passes on the {@link #MISSED} of {@code after}.
   */
  @ForceInline
  private static long value(
      long after, long limit, @Nullable Object ref, int depth, int containers) {
    long at = after & ~MISSED;
    long end = at + WORD;
    long description = 0;
    if (ref != null) {
      Plan plan = Values.plan(ref);
      description = Values.describe(ref, plan);
      if (plan.loads != null) {
        end = contents(at + WORD, limit, ref, plan.loads, depth, containers);
        description = outcome(description, at + WORD, end);
      } else if (!Values.isPlain(description)) {
        end |= MISSED;
      }
    }
    UNSAFE.putLong(at, description);
    return end | (after & MISSED);
  }

  @ForceInline
  private static long close(long at, long end, int size, long kept) {
    UNSAFE.putLong(at, (long) size << 32 | kept << 16 | (end - at) / WORD);
    return end;
  }
}
