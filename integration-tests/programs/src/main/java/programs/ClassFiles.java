package programs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Defines classes of its own from class files, and leaves the rest to its parent. */
public class ClassFiles extends ClassLoader {
  public ClassFiles(ClassLoader parent) {
    super(parent);
  }

  public static byte[] read(String className) {
    try (InputStream in =
        ClassLoader.getSystemResourceAsStream(className.replace('.', '/') + ".class")) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      byte[] buffer = new byte[4096];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        out.write(buffer, 0, length);
      }
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public final Class<?> define(byte[] classFile) {
    return defineClass(null, classFile, 0, classFile.length);
  }
}
