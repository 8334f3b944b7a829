package dev.calltape.unpacking;

import java.io.File;
import org.jspecify.annotations.Nullable;

/** The user's own directories. They may not exist. */
public final class UserDirectories {
  private UserDirectories() {}

  /** The JVM ignores {@code HOME}, and gives "?" for a user who has no entry in passwd. */
  public static @Nullable File home() {
    File home = ifAbsolute(System.getenv("HOME"));
    return home != null ? home : ifAbsolute(System.getProperty("user.home"));
  }

  /** Calltape's directory within {@link #allCaches}. */
  public static @Nullable File cache() {
    File caches = allCaches();
    return caches == null ? null : new File(caches, "calltape");
  }

  static @Nullable File allCaches() {
    String os = System.getProperty("os.name", "");
    File given =
        ifAbsolute(System.getenv(os.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME"));
    if (given != null) {
      return given;
    }
    File home = home();
    return home == null ? null : new File(home, os.startsWith("Mac") ? "Library/Caches" : ".cache");
  }

  static @Nullable File ifAbsolute(@Nullable String path) {
    return path != null && new File(path).isAbsolute() ? new File(path) : null;
  }
}
