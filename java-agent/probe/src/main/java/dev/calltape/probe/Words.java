package dev.calltape.probe;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/** Native memory, on every JDK. Classes that are woven ahead of time cannot use it. */
final class Words {
  /** Null from JDK 9 on. */
  private static final sun.misc.@Nullable Unsafe OF_JDK_8 = ofJdk8();

  private Words() {}

  @ForceInline
  static long get(long address) {
    return OF_JDK_8 != null
        ? OF_JDK_8.getLong(address)
        : jdk.internal.misc.Unsafe.getUnsafe().getLong(address);
  }

  @ForceInline
  static void put(long address, long word) {
    if (OF_JDK_8 != null) {
      OF_JDK_8.putLong(address, word);
    } else {
      jdk.internal.misc.Unsafe.getUnsafe().putLong(address, word);
    }
  }

  private static sun.misc.@Nullable Unsafe ofJdk8() {
    try {
      jdk.internal.misc.Unsafe.getUnsafe();
      return null;
    } catch (LinkageError onJdk8) {
      return sun.misc.Unsafe.getUnsafe();
    }
  }
}
