package dev.calltape.unpacking;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where to try to run native code from. Hardened systems mount the usual places noexec. */
public final class TemporaryPlaces {
  private TemporaryPlaces() {}

  /**
   * The directories that exist, best first. Those in which another user could replace a new
   * directory come last: a container's only writable volume is often open to all.
   */
  public static List<Path> list(PrivateFiles files, @Nullable File... lastResorts) {
    List<@Nullable File> wanted =
        new ArrayList<>(
            Arrays.<@Nullable File>asList(
                new File(System.getProperty("java.io.tmpdir", "")),
                UserDirectories.ifAbsolute(System.getenv("TMPDIR")),
                UserDirectories.ifAbsolute(System.getenv("XDG_RUNTIME_DIR")),
                UserDirectories.ifAbsolute("/tmp"),
                UserDirectories.ifAbsolute("/var/tmp"),
                UserDirectories.ifAbsolute("/dev/shm"),
                UserDirectories.allCaches(),
                UserDirectories.home()));
    wanted.addAll(Arrays.asList(lastResorts));
    wanted.add(new File(""));

    Set<Path> protecting = new LinkedHashSet<>();
    Set<Path> open = new LinkedHashSet<>();
    for (File directory : wanted) {
      try {
        if (directory != null) {
          Path real = directory.getAbsoluteFile().toPath().toRealPath();
          (files.protectsEntries(real) ? protecting : open).add(real);
        }
      } catch (IOException | InvalidPathException unreachable) {
        // It is no place to try.
      }
    }
    protecting.addAll(open);
    return new ArrayList<>(protecting);
  }
}
