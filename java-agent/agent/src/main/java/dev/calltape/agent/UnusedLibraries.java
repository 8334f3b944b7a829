package dev.calltape.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;

/**
 * Removes the libraries that other builds have unpacked, and the halves that killed JVMs have left.
 * A running JVM keeps its library without the file. One that is starting has just marked its own as
 * used, and if it loses that all the same, it unpacks another.
 */
final class UnusedLibraries {
  static final String PARTIAL_PREFIX = "unpacking-";

  private static final String NAMES =
      PARTIAL_PREFIX + "[0-9a-f]+|(lib)?calltape-\\w+\\.(so|dylib|dll)";

  /** There a removed file is also gone for the JVMs of other machines. */
  private static final String SHARED_FILE_SYSTEMS =
      "nfs.*|cifs|smb.*|afs|ceph|lustre|gpfs|9p|fuse\\..*";

  private static final long KEPT_MS = 60 * 60 * 1000;

  private UnusedLibraries() {}

  static void markAsUsed(File library) {
    if (library.isFile() && isUnusedFor(library, KEPT_MS / 2)) {
      library.setLastModified(System.currentTimeMillis());
    }
  }

  static void removeBeside(File own) {
    File directory = own.getParentFile();
    File[] files = directory == null ? null : directory.listFiles();
    for (File file : files == null ? new File[0] : files) {
      if (!file.equals(own)
          && isUnusedFor(file, KEPT_MS)
          && file.getName().matches(NAMES)
          && !isShared(file)) {
        file.delete();
      }
    }
  }

  private static boolean isUnusedFor(File file, long ms) {
    return System.currentTimeMillis() - file.lastModified() > ms;
  }

  private static boolean isShared(File file) {
    try {
      return Files.getFileStore(file.toPath()).type().matches(SHARED_FILE_SYSTEMS);
    } catch (IOException notAmongTheMounts) {
      return false;
    }
  }
}
