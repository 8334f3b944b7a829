package dev.calltape.unpacking;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Which native code this process can run. */
public final class Platform {
  private static final String SYSTEM = named(Shared.SYSTEMS, "os.name");

  private Platform() {}

  /** Such as {@code linux-x86_64}: the folder in a jar that has the code for this process. */
  public static String name() {
    return SYSTEM
        + (SYSTEM.equals("linux") && usesMusl() ? "-musl-" : "-")
        + named(Shared.PROCESSORS, "os.arch");
  }

  public static boolean isWindows() {
    return SYSTEM.equals("windows");
  }

  /** For a {@code ProcessBuilder}, which on Windows drops the quotes within an argument. */
  public static String asArgument(String word) {
    return isWindows() ? word.replaceAll("(\\\\*)\"", "$1$1\\\\\"") : word;
  }

  private static String named(String[][] names, String property) {
    String given = System.getProperty(property, "").toLowerCase(Locale.ROOT);
    for (String[] name : names) {
      if (given.startsWith(name[0])) {
        return name[1];
      }
    }
    return given;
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
