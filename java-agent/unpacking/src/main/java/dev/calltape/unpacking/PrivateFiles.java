package dev.calltape.unpacking;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Makes files that no other user can change, and recognises them. Where files have no Unix modes,
 * all count as private.
 */
public final class PrivateFiles {
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final int STICKY = 0b1_000_000_000;
  private static final int ROOT = 0;

  private final boolean hasModes =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private final int user = hasModes ? ownUser() : ROOT;

  /** Within a user namespace, root's files show another id. */
  private final int administrator = hasModes ? ownerOf(Paths.get("/")) : ROOT;

  /** The JDK's temporary names would start its security providers. */
  private final Random names = new Random();

  /** Whether no other user can change or replace it. The path must have no link in it. */
  public boolean isPrivate(Path path) throws IOException {
    Path parent = path.getParent();
    return isClosed(path, false) && (parent == null || protectsEntries(parent));
  }

  /** Makes the directory if need be, and returns its path without links. */
  public Path claimDirectory(Path directory) throws IOException {
    Path existing = directory;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    // Under sudo, this keeps root's directories out of another user's home.
    if (!existing.equals(directory) && protectsEntries(existing.toRealPath())) {
      createDirectories(directory);
    }
    if (Files.exists(directory)) {
      Path real = directory.toRealPath();
      if (isPrivate(real)) {
        return real;
      }
    }
    throw new IOException("another user can write to it, or to a directory above it");
  }

  public void createDirectories(Path directory) throws IOException {
    Files.createDirectories(directory, ownerOnly("rwx------"));
  }

  /** Its name is the prefix and hexadecimal digits. */
  public Path newFile(Path directory, String prefix) throws IOException {
    while (true) {
      try {
        return Files.createFile(freshName(directory, prefix), ownerOnly("rw-------"));
      } catch (FileAlreadyExistsException taken) {
        // The next name is another.
      }
    }
  }

  /** It is new, so nobody else can have put anything in it. */
  public Path newDirectory(Path parent) throws IOException {
    while (true) {
      try {
        return Files.createDirectory(
            freshName(parent.toRealPath(), "calltape-"), ownerOnly("rwx------"));
      } catch (FileAlreadyExistsException taken) {
        // The next name is another.
      }
    }
  }

  /** Whether no other user can rename or remove what this user puts there, as in {@code /tmp}. */
  boolean protectsEntries(Path directory) throws IOException {
    Path parent = directory.getParent();
    return isClosed(directory, true) && (parent == null || protectsEntries(parent));
  }

  private boolean isClosed(Path path, boolean stickyWillDo) throws IOException {
    if (!hasModes) {
      return true;
    }
    Map<String, Object> found =
        Files.readAttributes(path, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
    int owner = (Integer) Objects.requireNonNull(found.get("uid"));
    int mode = (Integer) Objects.requireNonNull(found.get("mode"));
    return (owner == user || owner == ROOT || owner == administrator)
        && ((mode & WRITABLE_BY_OTHERS) == 0 || (stickyWillDo && (mode & STICKY) != 0));
  }

  private Path freshName(Path directory, String prefix) {
    return directory.resolve(prefix + Long.toHexString(names.nextLong()));
  }

  private FileAttribute<?>[] ownerOnly(String permissions) {
    return hasModes
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  private static int ownUser() {
    try (BufferedReader status =
        new BufferedReader(
            new InputStreamReader(
                new FileInputStream("/proc/self/status"), StandardCharsets.ISO_8859_1))) {
      for (String line = status.readLine(); line != null; line = status.readLine()) {
        // The last of its ids is the one that files get.
        if (line.startsWith("Uid:")) {
          return Integer.parseUnsignedInt(line.substring(line.lastIndexOf('\t') + 1).trim());
        }
      }
    } catch (IOException noProc) {
      // The JVM has found the home by the user's id.
    }
    return ownerOf(new File(System.getProperty("user.home", "/")).toPath());
  }

  private static int ownerOf(Path path) {
    try {
      return (Integer) Files.getAttribute(path, "unix:uid");
    } catch (IOException missing) {
      return ROOT;
    }
  }
}
