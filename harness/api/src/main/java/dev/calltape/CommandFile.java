package dev.calltape;

import dev.calltape.unpacking.PrivateFiles;
import dev.calltape.unpacking.TemporaryPlaces;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code calltape} command: the one that the system property {@code calltape.command}
 * names, else the distribution's, else the one in this jar.
 */
final class CommandFile {
  private static final String OS =
      System.getProperty("os.name", "")
          .toLowerCase(Locale.ROOT)
          .replaceFirst("^windows.*", "windows")
          .replaceFirst("^mac.*", "macos");
  private static final String NAME = OS.equals("windows") ? "calltape.exe" : "calltape";

  private static @Nullable Path unpacked;

  private CommandFile() {}

  static synchronized String toRun() throws IOException {
    String installed = installed();
    if (installed != null) {
      return installed;
    }
    if (unpacked == null || !Files.exists(unpacked)) {
      unpacked = unpack();
    }
    return unpacked.toString();
  }

  /** For a person. A command that was unpacked here is gone once the JVM is. */
  static String toType() {
    String installed = installed();
    return installed == null ? "calltape" : installed;
  }

  private static @Nullable String installed() {
    String given = System.getProperty("calltape.command");
    if (given != null) {
      return given;
    }
    String own = ofDistribution(ownJar());
    return own != null
        ? own
        : ofDistribution(jarOf(ClassLoader.getSystemResource("dev/calltape/agent/Agent.class")));
  }

  /** A distribution has its jars in {@code lib}, and again in its Maven repository. */
  private static @Nullable String ofDistribution(@Nullable Path jar) {
    if (jar == null) {
      return null;
    }
    boolean isInRepository =
        jar.resolve("../..").normalize().endsWith("repo/dev/calltape/calltape-api");
    Path root = jar.resolve(isInRepository ? "../../../../../.." : "../..").normalize();
    Path command = root.resolve("bin").resolve(NAME);
    try {
      // With the jar in /tmp/lib, anyone could have made /tmp/bin.
      boolean belongs =
          (isInRepository || jar.startsWith(root.resolve("lib")))
              && Files.isExecutable(command)
              && Files.getOwner(root.resolve("bin")).equals(Files.getOwner(jar));
      return belongs ? command.toString() : null;
    } catch (IOException unreadable) {
      return null;
    }
  }

  private static @Nullable Path ownJar() {
    return jarOf(CommandFile.class.getResource("CommandFile.class"));
  }

  private static @Nullable Path jarOf(@Nullable URL resource) {
    try {
      URLConnection connection = resource == null ? null : resource.openConnection();
      URL jar =
          connection instanceof JarURLConnection
              ? ((JarURLConnection) connection).getJarFileURL()
              : null;
      return jar != null && jar.getProtocol().equals("file")
          ? Paths.get(jar.toURI()).toRealPath()
          : null;
    } catch (IOException | URISyntaxException | IllegalArgumentException notAFile) {
      return null;
    }
  }

  private static Path unpack() throws IOException {
    String platform = OS + "-" + System.getProperty("os.arch", "").replace("amd64", "x86_64");
    URL packed = CommandFile.class.getResource("/META-INF/calltape/" + platform + "/" + NAME);
    if (packed == null) {
      throw new IOException(
          "this jar has no calltape command for "
              + platform
              + "; set the system property calltape.command to one");
    }
    PrivateFiles files = new PrivateFiles();
    Path jar = ownJar();
    List<Path> places =
        TemporaryPlaces.list(files, jar == null ? null : jar.toFile().getParentFile());
    IOException failure =
        new IOException(
            "the calltape command cannot be unpacked and run in any of "
                + places
                + "; set the system property calltape.command to one that is installed");
    for (Path place : places) {
      try {
        return unpackTo(files.newDirectory(place), packed);
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
    }
    throw failure;
  }

  private static Path unpackTo(Path directory, URL packed) throws IOException {
    File file = directory.resolve(NAME).toFile();
    try (InputStream in = packed.openStream();
        OutputStream out = Files.newOutputStream(file.toPath())) {
      // No file counts as executable where the file system is mounted noexec.
      if (!file.setExecutable(true) || !Files.isExecutable(file.toPath())) {
        throw new IOException(file + " cannot be run");
      }
      byte[] buffer = new byte[1 << 16];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        out.write(buffer, 0, length);
      }
    } catch (IOException e) {
      Files.deleteIfExists(file.toPath());
      Files.delete(directory);
      throw e;
    }
    directory.toFile().deleteOnExit();
    file.deleteOnExit();
    return file.toPath();
  }
}
