package dev.calltape.agent;

import dev.calltape.probe.Control;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds or unpacks the native library, and loads it. It is taken from beside the jar, where the
 * distribution has it, else from the user's cache, else from a private temporary directory.
 */
final class NativeLibrary {
  private final AgentJar jar;
  private final String entry;

  /** Has the build's hash in it, so that builds never share a file. */
  private final String fileName;

  private final long length;
  private final List<String> failures = new ArrayList<>();

  private NativeLibrary(AgentJar jar) throws IOException {
    this.jar = jar;
    entry = "META-INF/calltape/" + Platform.name() + "/" + System.mapLibraryName("calltape");
    length = jar.length(entry);
    fileName = System.mapLibraryName("calltape-" + jar.buildId());
  }

  /** {@code chosenDirectory} is the option {@code native-dir}, or empty. */
  static void load(AgentJar jar, String chosenDirectory) throws IOException, StartupException {
    NativeLibrary library = new NativeLibrary(jar);
    if (library.length < 0) {
      throw new StartupException("this build has no native library for " + Platform.name());
    }
    boolean isLoaded =
        chosenDirectory.isEmpty()
            ? library.loadBesideJar() || library.loadCached() || library.loadTemporary()
            : library.loadFrom(new File(withHome(chosenDirectory)).getAbsoluteFile());
    if (!isLoaded) {
      throw new StartupException(
          "cannot load the native library from "
              + String.join(" or ", library.failures)
              + "; set calltape.native-dir to a directory that is writable and not mounted noexec");
    }
  }

  private boolean loadBesideJar() throws StartupException {
    if (jar.file == null) {
      return false;
    }
    File directory = new File(jar.file.getAbsoluteFile().getParent(), "native");
    return isWhole(new File(directory, fileName)) && loadFrom(directory);
  }

  private boolean loadCached() throws StartupException {
    // A user without a home directory has "?" for one.
    File cache = Platform.cacheDirectory();
    return cache.isAbsolute() && loadFrom(new File(cache, "native"));
  }

  /**
   * The directory is new, so nobody else can have put anything in it. A loaded library needs no
   * file on Unix.
   */
  private boolean loadTemporary() throws StartupException {
    File parent = new File(System.getProperty("java.io.tmpdir", "")).getAbsoluteFile();
    try {
      File directory = Files.createTempDirectory(parent.toPath(), "calltape-").toFile();
      boolean isLoaded = loadFrom(directory);
      if (new File(directory, fileName).delete()) {
        Files.delete(directory.toPath());
      }
      return isLoaded;
    } catch (IOException e) {
      return fail(parent, e);
    }
  }

  private boolean loadFrom(File directory) throws StartupException {
    File file = new File(directory, fileName);
    try {
      if (!isWhole(file)) {
        unpack(file.toPath(), directory.toPath());
      }
      Control.load(file.getPath());
      return true;
    } catch (IOException | UnsatisfiedLinkError e) {
      return fail(directory, e);
    } catch (RuntimeException e) {
      if (e.getClass().getName().equals("java.lang.IllegalCallerException")) {
        throw new StartupException(
            "this JVM denies native access; add --enable-native-access=ALL-UNNAMED");
      }
      throw e;
    }
  }

  private boolean isWhole(File file) {
    return file.length() == length;
  }

  /** Writes, then renames, so that JVMs starting together never load half a file. */
  private void unpack(Path file, Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(directory);
    }
    Path partial = Files.createTempFile(directory, "unpacking-", "");
    try {
      Files.write(partial, jar.read(entry));
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private boolean fail(File directory, Throwable cause) {
    String message =
        cause instanceof AccessDeniedException
            ? "Permission denied"
            : String.valueOf(cause.getMessage());
    // These messages repeat the path ahead of the reason.
    int reason = message.lastIndexOf(": ");
    failures.add(directory + " (" + (reason < 0 ? message : message.substring(reason + 2)) + ")");
    return false;
  }

  private static String withHome(String path) {
    return path.equals("~") || path.startsWith("~/")
        ? System.getProperty("user.home") + path.substring(1)
        : path;
  }
}
