package jdk.internal.misc;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Stands in at compile time for the few methods that the probe uses. It is never packaged. */
public final class Unsafe {
  private Unsafe() {}

  public static native Unsafe getUnsafe();

  public native long objectFieldOffset(Class<?> declaring, String name);

  public native long objectFieldOffset(Field field);

  public native @Nullable Object getReference(Object object, long offset);

  public native byte getByte(Object object, long offset);

  public native int getInt(Object object, long offset);

  public native long getLong(Object object, long offset);

  public native long getLong(long address);

  public native void putLong(long address, long value);

  public native void copyMemory(
      Object from, long fromOffset, @Nullable Object to, long toOffset, long bytes);
}
