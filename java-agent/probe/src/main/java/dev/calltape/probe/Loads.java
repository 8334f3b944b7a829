package dev.calltape.probe;

import static dev.calltape.probe.Shared.BLOCK_BYTES;
import static dev.calltape.probe.Shared.BYTES_SHIFT;
import static dev.calltape.probe.Shared.DETAIL_SHIFT;
import static dev.calltape.probe.Shared.HIGH_SHIFT;
import static dev.calltape.probe.Shared.LOW_SHIFT;
import static dev.calltape.probe.Shared.MIDDLE_SHIFT;
import static dev.calltape.probe.Shared.OFFSET_SHIFT;
import static dev.calltape.probe.Shared.SIZE_SHIFT;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Reads the heap as a plan's loads say, and writes to a snapshot. The native library's {@code
 * loads.rs} has the layout of a load. Before JDK 12 {@link #prepare} fails, and no plan has any.
 *
 * <p>The methods that write take the address to write at, and return the one after. In its place
 * they may return {@link #FULL}, which no later write takes for an address.
 */
final class Loads {
  static final int WORD = 8;
  static final long FULL = -1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long STRING_VALUE = offset(String.class, "value");
  private static final long STRING_CODER = offset(String.class, "coder");
  private static final long THREAD_ID = offset(Thread.class, "tid");
  private static final long FIELD_CLASS = offset(Field.class, "clazz");
  private static final long FIELD_MODIFIERS = offset(Field.class, "modifiers");

  /** Up to here, a loop is quicker than the JVM's copy. */
  private static final int SHORT_BYTES = 64;

  /** What {@code List.of} has for no second item. */
  static @Nullable Object noItem;

  private Loads() {}

  /** Called by the native library at start-up; it throws if this JDK lacks what the class needs. */
  static void prepare(@Nullable Object marker) {
    UNSAFE.getReference("", STRING_VALUE);
    noItem = marker;
  }

  /** Called by the native library while it makes a plan, and to find a handle's field. */
  static long offset(Class<?> declaring, String name) {
    return UNSAFE.objectFieldOffset(declaring, name);
  }

  /** Its methods are not called, since it may be a mock, which has no class. */
  static boolean isInstanceField(Field field) {
    return UNSAFE.getReference(field, FIELD_CLASS) != null
        && (UNSAFE.getInt(field, FIELD_MODIFIERS) & Modifier.STATIC) == 0;
  }

  static long offsetOfInstanceField(Field field) {
    return UNSAFE.objectFieldOffset(field);
  }

  /** From its field, since {@code getId} can be overridden. */
  @ForceInline
  static long idOf(Thread thread) {
    return UNSAFE.getLong(thread, THREAD_ID);
  }

  @ForceInline
  static @Nullable Object reference(Object object, long load) {
    return UNSAFE.getReference(object, load >>> OFFSET_SHIFT);
  }

  /** It reads the whole word that the field lies in, which takes no branch on its size. */
  @ForceInline
  static long number(Object object, long load) {
    long word = UNSAFE.getLong(object, (load >>> OFFSET_SHIFT) & -WORD);
    return word << (int) (load >>> LOW_SHIFT) >> (int) (load >>> MIDDLE_SHIFT);
  }

  @ForceInline
  static long wordAt(long address) {
    return UNSAFE.getLong(address);
  }

  @ForceInline
  static boolean fits(long at, long bytes) {
    return (at & (BLOCK_BYTES - 1)) + bytes < BLOCK_BYTES;
  }

  /** The caller has seen that it fits. */
  @ForceInline
  static long put(long at, long word) {
    UNSAFE.putLong(at, word);
    return at + WORD;
  }

  /** The last word of a block has flags for the description of the value that lies in it. */
  @ForceInline
  static void flag(long at, long flags) {
    UNSAFE.putLong((at | (BLOCK_BYTES - 1)) & -WORD, flags);
  }

  @ForceInline
  static long takeFlags(long at) {
    long flags = UNSAFE.getLong((at | (BLOCK_BYTES - 1)) & -WORD);
    flag(at, 0);
    return flags;
  }

  /** Gives the copy from {@code at} to {@code end} its header. */
  @ForceInline
  static long close(long at, long end, long header, long size) {
    if (end < 0) {
      return FULL;
    }
    put(at, header | size << SIZE_SHIFT | (end - at - WORD) << BYTES_SHIFT);
    return end;
  }

  /** {@code load} is that of an array of bytes. */
  @ForceInline
  static long text(long at, long header, String string, int most, long load) {
    byte[] bytes = (byte[]) UNSAFE.getReference(string, STRING_VALUE);
    if (bytes == null) {
      return at;
    }
    int coder = UNSAFE.getByte(string, STRING_CODER) & 1;
    int length = bytes.length >> coder;
    long sized = header | coder << DETAIL_SHIFT | (long) length << SIZE_SHIFT;
    return memory(at, sized, bytes, firstItem(load), Math.min(length, most) << coder);
  }

  /** The array has {@code kept} items from {@code first} on. */
  @ForceInline
  static long primitives(long at, Object array, long load, int first, int kept, int size) {
    int shift = (byte) (load >>> HIGH_SHIFT);
    long header = (load >>> LOW_SHIFT & 0xff) | (long) size << SIZE_SHIFT;
    return memory(at, header, array, firstItem(load) + ((long) first << shift), kept << shift);
  }

  @ForceInline
  private static long firstItem(long load) {
    return load >>> MIDDLE_SHIFT & 0xff;
  }

  @ForceInline
  private static long memory(long at, long header, Object array, long from, int bytes) {
    int padded = (bytes + WORD - 1) & -WORD;
    if (!fits(at, WORD + padded)) {
      return FULL;
    }
    long body = put(at, header | (long) bytes << BYTES_SHIFT);
    // An object is padded to whole words, so aligned ones do not reach past it.
    if (padded <= SHORT_BYTES && (from & (WORD - 1)) == 0) {
      for (long done = 0; done < padded; done += WORD) {
        put(body + done, UNSAFE.getLong(array, from + done));
      }
    } else {
      UNSAFE.copyMemory(array, from, null, body, bytes);
    }
    return body + padded;
  }
}
