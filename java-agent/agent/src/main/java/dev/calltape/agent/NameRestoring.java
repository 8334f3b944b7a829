package dev.calltape.agent;

import dev.calltape.weaver.ReflectedNames;
import java.security.PrivilegedAction;
import java.util.function.Supplier;

/** Runs {@link ReflectedNames} with Calltape's rights. It gives an empty array for no change. */
final class NameRestoring implements Supplier<byte[]>, PrivilegedAction<byte[]> {
  private final byte[] classFile;
  private final Class<?> loaded;

  NameRestoring(byte[] classFile, Class<?> loaded) {
    this.classFile = classFile;
    this.loaded = loaded;
  }

  @Override
  public byte[] get() {
    return Permissions.asCalltape(this);
  }

  @Override
  public byte[] run() {
    byte[] restored = ReflectedNames.restore(classFile, loaded);
    return restored == null ? new byte[0] : restored;
  }
}
