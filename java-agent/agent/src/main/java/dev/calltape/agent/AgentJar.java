package dev.calltape.agent;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The agent's own jar. Reading it as a zip file is quicker than asking a class loader for
 * resources.
 */
final class AgentJar {
  private final ZipFile zip;
  final File file;

  AgentJar(ZipFile zip, File file) {
    this.zip = zip;
    this.file = file;
  }

  /** A hash of the native library and the weaver. */
  String buildId() throws IOException {
    return new String(read("META-INF/calltape/build-id"), StandardCharsets.US_ASCII);
  }

  /** The entry's length, or -1 if there is none. */
  long length(String name) {
    ZipEntry entry = zip.getEntry(name);
    return entry == null ? -1 : entry.getSize();
  }

  byte[] read(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new FileNotFoundException(name + " in " + file);
    }
    byte[] bytes = new byte[Math.toIntExact(entry.getSize())];
    try (DataInputStream in = new DataInputStream(zip.getInputStream(entry))) {
      in.readFully(bytes);
    }
    return bytes;
  }
}
