package dev.calltape.agent;

import dev.calltape.probe.Control;
import dev.calltape.unpacking.Platform;
import dev.calltape.unpacking.PrivateFiles;
import dev.calltape.unpacking.TemporaryPlaces;
import dev.calltape.unpacking.UserDirectories;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Finds or unpacks the native library, and loads it. It is taken from beside the jar, where the
 * distribution has it, else from the user's cache, else from a private temporary directory.
 */
final class NativeLibrary {
  private final AgentJar jar;
  private final String entry;

  /** Has the build's hash in it, so that builds never share a file. */
  private final String fileName;

  private final long checksum;

  /** The directories that failed, by the reason. */
  private final Map<String, String> failures = new LinkedHashMap<>();

  private NativeLibrary(AgentJar jar) throws IOException {
    this.jar = jar;
    entry = "META-INF/calltape/" + Platform.name() + "/" + System.mapLibraryName("calltape");
    checksum = jar.checksum(entry);
    fileName = System.mapLibraryName("calltape-" + jar.buildId());
  }

  static void load(AgentJar jar, EarlyOptions options) throws IOException, StartupException {
    NativeLibrary library = new NativeLibrary(jar);
    if (library.checksum < 0) {
      throw new StartupException("this build has no native library for " + Platform.name());
    }
    String chosen = options.get("native-dir");
    boolean isLoaded =
        chosen.isEmpty()
            ? library.loadBesideJar() || library.loadAnywhere(options.get("file"))
            : library.loadChosen(chosen);
    if (!isLoaded) {
      throw new StartupException(
          "cannot load the native library from "
              + library.describeFailures()
              + "; set calltape.native-dir to a directory that is writable and not mounted noexec");
    }
  }

  /** Whoever can write there can change the jar too, so only the content is checked. */
  private boolean loadBesideJar() throws StartupException {
    if (jar.file == null) {
      return false;
    }
    File directory = new File(jar.file.getAbsoluteFile().getParent(), "native");
    File file = new File(directory, fileName);
    try {
      return isWhole(file) && link(file);
    } catch (UnsatisfiedLinkError e) {
      return fail(directory, e);
    }
  }

  private boolean loadAnywhere(String tape) throws StartupException {
    PrivateFiles files = new PrivateFiles();
    File cache = UserDirectories.cache();
    if (cache != null && loadKept(files, new File(cache, "native"))) {
      return true;
    }
    File besideJar = jar.file == null ? null : jar.file.getAbsoluteFile().getParentFile();
    for (Path place : TemporaryPlaces.list(files, nearestDirectory(tape), besideJar)) {
      if (loadTemporary(files, place.toFile())) {
        return true;
      }
    }
    return false;
  }

  private boolean loadChosen(String option) throws StartupException {
    File directory = withHome(option);
    if (directory == null) {
      throw new StartupException(
          "native-dir=" + option + " needs a home directory; set HOME, or give the whole path");
    }
    PrivateFiles files = new PrivateFiles();
    return loadKept(files, directory) || loadTemporary(files, directory);
  }

  /** From a directory that keeps the library for the next JVM. */
  private boolean loadKept(PrivateFiles files, File wanted) throws StartupException {
    try {
      Path directory = files.claimDirectory(wanted.toPath());
      Path file = directory.resolve(fileName);
      UnusedLibraries.markAsUsed(file.toFile());
      UnusedLibraries.removeBeside(file.toFile());
      try {
        if (!isFit(files, file)) {
          unpack(files, directory);
        }
      } catch (AccessDeniedException refused) {
        // Windows refuses to replace the one that another JVM has unpacked and loaded meanwhile.
        if (!isFit(files, file)) {
          throw refused;
        }
      }
      return link(file.toFile());
    } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
      return fail(wanted, e);
    }
  }

  private boolean isFit(PrivateFiles files, Path file) throws IOException {
    return isWhole(file.toFile()) && files.isPrivate(file);
  }

  /** A loaded library needs no file on Unix. */
  private boolean loadTemporary(PrivateFiles files, File parent) throws StartupException {
    try {
      if (!parent.exists()) {
        files.createDirectories(parent.toPath());
      }
      File directory = files.newDirectory(parent.toPath()).toFile();
      File file = new File(directory, fileName);
      try {
        unpack(files, directory.toPath());
        return link(file);
      } finally {
        file.delete();
        directory.delete();
      }
    } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
      return fail(parent, e);
    }
  }

  private static boolean link(File file) throws StartupException {
    try {
      Control.load(file.getPath());
      return true;
    } catch (RuntimeException e) {
      if (e.getClass().getName().equals("java.lang.IllegalCallerException")) {
        throw new StartupException(
            "this JVM denies native access; add --enable-native-access=ALL-UNNAMED");
      }
      throw e;
    }
  }

  /** The checksum finds damage. Against intent, {@link PrivateFiles} guards. */
  private boolean isWhole(File file) {
    if (!file.isFile()) {
      return false;
    }
    try (InputStream in = new FileInputStream(file)) {
      CRC32 found = new CRC32();
      byte[] buffer = new byte[1 << 16];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        found.update(buffer, 0, length);
      }
      return found.getValue() == checksum;
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Writes, then renames, so that JVMs starting together never load half a file. */
  private void unpack(PrivateFiles files, Path directory) throws IOException {
    Path partial = files.newFile(directory, UnusedLibraries.PARTIAL_PREFIX);
    try {
      Files.write(partial, jar.read(entry));
      if (!isWhole(partial.toFile())) {
        throw new IOException("the copy in Calltape's jar is damaged");
      }
      Files.move(partial, directory.resolve(fileName), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private boolean fail(File directory, Throwable cause) {
    String message =
        cause instanceof AccessDeniedException
            ? "Permission denied"
            : cause instanceof NoSuchFileException
                ? "No such file or directory"
                : String.valueOf(cause.getMessage());
    // These messages repeat the path ahead of the reason.
    int colon = message.lastIndexOf(": ");
    String reason = colon < 0 ? message : message.substring(colon + 2);
    String earlier = failures.get(reason);
    if (!directory.getPath().equals(earlier)) {
      failures.put(reason, (earlier == null ? "" : earlier + ", ") + directory);
    }
    return false;
  }

  private String describeFailures() {
    List<String> parts = new ArrayList<>();
    for (Map.Entry<String, String> failure : failures.entrySet()) {
      parts.add(failure.getValue() + " (" + failure.getKey() + ")");
    }
    return String.join(" or ", parts);
  }

  private static @Nullable File nearestDirectory(String path) {
    File directory = withHome(path);
    while (directory != null && !directory.isDirectory()) {
      directory = directory.getParentFile();
    }
    return directory;
  }

  /** Null if it needs a home and there is none. */
  private static @Nullable File withHome(String path) {
    if (!path.equals("~") && !path.startsWith("~/")) {
      return new File(path).getAbsoluteFile();
    }
    File home = UserDirectories.home();
    return home == null ? null : new File(home, path.substring(1));
  }
}
