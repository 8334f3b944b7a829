package dev.calltape.agent;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The jar that holds the native library: the agent's, or the runtime's. */
final class AgentJar {
  /** Reading the agent's jar as a zip file is quicker than asking a class loader for resources. */
  private final @Nullable ZipFile zip;

  /** Null for the runtime, which may lie within another jar or a native image. */
  final @Nullable File file;

  AgentJar(@Nullable ZipFile zip, @Nullable File file) {
    this.zip = zip;
    this.file = file;
  }

  static AgentJar onClassPath() {
    return new AgentJar(null, null);
  }

  /** A hash of the native library and the weaver. */
  String buildId() throws IOException {
    return new String(read("META-INF/calltape/build-id"), StandardCharsets.US_ASCII);
  }

  /** The entry's CRC-32, or -1 if there is no such entry. */
  long checksum(String name) throws IOException {
    if (zip != null) {
      ZipEntry entry = zip.getEntry(name);
      return entry == null ? -1 : entry.getCrc();
    }
    URL resource = AgentJar.class.getResource("/" + name);
    if (resource == null) {
      return -1;
    }
    URLConnection connection = resource.openConnection();
    ZipEntry entry =
        connection instanceof JarURLConnection
            ? ((JarURLConnection) connection).getJarEntry()
            : null;
    if (entry != null && entry.getCrc() >= 0) {
      return entry.getCrc();
    }
    CRC32 computed = new CRC32();
    computed.update(readAll(resource));
    return computed.getValue();
  }

  byte[] read(String name) throws IOException {
    ZipEntry entry = zip == null ? null : zip.getEntry(name);
    if (zip != null && entry != null) {
      return readAll(zip.getInputStream(entry));
    }
    URL resource = zip == null ? AgentJar.class.getResource("/" + name) : null;
    if (resource == null) {
      throw new FileNotFoundException(name + " in Calltape's jar");
    }
    return readAll(resource);
  }

  static byte[] readAll(URL resource) throws IOException {
    return readAll(resource.openStream());
  }

  private static byte[] readAll(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        bytes.write(buffer, 0, length);
      }
      return bytes.toByteArray();
    }
  }
}
