package dev.calltape.agent;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Part of the runtime: swaps a class that is about to be defined for its woven copy, if the option
 * {@code collect} saw the very same bytes. {@code DefineCalls} makes the calls.
 */
public final class CollectedClasses implements PrivilegedAction<byte[]> {
  /** Each pair of files is named after the original's CRC-32. */
  private static final String FOLDER = "/META-INF/calltape/generated/";

  private final @Nullable Object definer;
  private final byte[] bytes;
  private final int offset;
  private final int length;

  private CollectedClasses(@Nullable Object definer, byte[] bytes, int offset, int length) {
    this.definer = definer;
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  /** Returns {@code bytes} itself if there is no copy. Bad arguments are the JDK's to refuse. */
  public static byte @Nullable [] choose(
      @Nullable Object definer, byte @Nullable [] bytes, int offset, int length) {
    return bytes == null
        ? null
        : Permissions.asCalltape(new CollectedClasses(definer, bytes, offset, length));
  }

  public static byte @Nullable [] choose(@Nullable Object definer, byte @Nullable [] bytes) {
    return bytes == null ? null : choose(definer, bytes, 0, bytes.length);
  }

  @Override
  public byte[] run() {
    try {
      // An image defines only the classes that it was built with, which it knows by their hashes.
      if (System.getProperty("org.graalvm.nativeimage.imagecode") != null) {
        return bytes;
      }
      CRC32 checksum = new CRC32();
      checksum.update(bytes, offset, length);
      String name = FOLDER + Long.toHexString(checksum.getValue());
      URL original = CollectedClasses.class.getResource(name + ".original");
      URL woven = original == null ? null : CollectedClasses.class.getResource(name + ".woven");
      if (original != null
          && woven != null
          && Arrays.equals(
              AgentJar.readAll(original), Arrays.copyOfRange(bytes, offset, offset + length))
          && seesRuntime(definer)) {
        return AgentJar.readAll(woven);
      }
      return bytes;
    } catch (IOException | RuntimeException e) {
      return bytes;
    }
  }

  public static int offset(byte[] chosen, byte[] given, int offset) {
    return chosen == given ? offset : 0;
  }

  public static int length(byte[] chosen, byte[] given, int length) {
    return chosen == given ? length : chosen.length;
  }

  private static boolean seesRuntime(@Nullable Object definer) {
    Object loader =
        definer instanceof MethodHandles.Lookup
            ? ((MethodHandles.Lookup) definer).lookupClass().getClassLoader()
            : definer;
    try {
      return loader instanceof ClassLoader
          && Class.forName(CollectedClasses.class.getName(), false, (ClassLoader) loader)
              == CollectedClasses.class;
    } catch (ClassNotFoundException | LinkageError hidden) {
      return false;
    }
  }
}
