package sun.misc;

/** Stands in at compile time for what the probe uses on JDK 8. It is never packaged. */
public final class Unsafe {
  private Unsafe() {}

  public static native Unsafe getUnsafe();

  public native long getLong(long address);

  public native void putLong(long address, long value);
}
