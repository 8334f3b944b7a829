package dev.calltape.agent;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Which native library this process can load. */
final class Platform {
  private static final String OS = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);

  private Platform() {}

  /** Such as {@code linux-x86_64}: the folder in the jar that has the library for this process. */
  static String name() {
    String arch = System.getProperty("os.arch", "");
    String os = OS.startsWith("windows") ? "windows" : OS.startsWith("mac") ? "macos" : OS;
    return os
        + (os.equals("linux") && usesMusl() ? "-musl-" : "-")
        + (arch.equals("amd64") ? "x86_64" : arch);
  }

  /**
   * Judges by the C library that is mapped: loading a library built for the other one can crash the
   * JVM.
   */
  static boolean mapsMusl(BufferedReader maps) throws IOException {
    for (String line = maps.readLine(); line != null; line = maps.readLine()) {
      if (line.contains("/ld-musl-")) {
        return true;
      }
      if (line.contains("/libc.so.6") || line.contains("/libc-2.")) {
        return false;
      }
    }
    return false;
  }

  private static boolean usesMusl() {
    try (BufferedReader maps =
        new BufferedReader(
            new InputStreamReader(
                new FileInputStream("/proc/self/maps"), StandardCharsets.ISO_8859_1))) {
      return mapsMusl(maps);
    } catch (IOException noProc) {
      return false;
    }
  }
}
