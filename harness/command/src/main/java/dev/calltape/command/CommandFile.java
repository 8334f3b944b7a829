package dev.calltape.command;

import dev.calltape.unpacking.Platform;
import dev.calltape.unpacking.PrivateFiles;
import dev.calltape.unpacking.TemporaryPlaces;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code calltape} command: the one that the system property {@code calltape.command}
 * names, else the distribution's, else the one in the Java library's jar.
 */
public final class CommandFile {
  private static final String NAME = Platform.isWindows() ? "calltape.exe" : "calltape";

  private static final String AGENT = "calltape-agent.jar";

  private static @Nullable Path unpacked;

  private CommandFile() {}

  public static synchronized String toRun() throws IOException {
    String installed = installed();
    if (installed != null) {
      return installed;
    }
    if (unpacked == null || !Files.exists(unpacked)) {
      unpacked = unpack();
    }
    return unpacked.toString();
  }

  /** The same, for a command that needs the agent's jar where a distribution has it. */
  public static synchronized String withAgent() throws IOException {
    String command = toRun();
    Path agent = Paths.get(command).resolveSibling("../lib/" + AGENT).normalize();
    if (installed() == null && !Files.exists(agent)) {
      copy(packed(AGENT), agent);
    }
    return command;
  }

  /** For a person. A command that was unpacked here is gone once the JVM is. */
  public static String toType() {
    String installed = installed();
    return installed == null ? "calltape" : installed;
  }

  /** Likewise. */
  public static String agentToType() {
    String installed = installed();
    Path agent = Paths.get(installed == null ? NAME : installed).resolveSibling("../lib/" + AGENT);
    return installed != null && Files.exists(agent) ? agent.normalize().toString() : AGENT;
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
    boolean isInRepository = jar.resolve("../../..").normalize().endsWith("repo/dev/calltape");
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

  /** Null if the resource lies in none. */
  public static @Nullable Path jarOf(@Nullable URL resource) {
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

  private static URL packed(String name) throws IOException {
    URL packed = CommandFile.class.getResource("/META-INF/calltape/" + name);
    if (packed == null) {
      throw new IOException(
          "this jar has no calltape command for "
              + Platform.name()
              + "; set the system property calltape.command to one");
    }
    return packed;
  }

  private static Path unpack() throws IOException {
    URL packed = packed(Platform.name() + "/" + NAME);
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
    Path file = directory.resolve("bin").resolve(NAME);
    directory.toFile().deleteOnExit();
    try {
      copy(packed, file);
      // No file counts as executable where the file system is mounted noexec.
      if (!file.toFile().setExecutable(true) || !Files.isExecutable(file)) {
        throw new IOException(file + " cannot be run");
      }
    } catch (IOException e) {
      Files.deleteIfExists(file);
      Files.deleteIfExists(file.getParent());
      Files.delete(directory);
      throw e;
    }
    return file;
  }

  private static void copy(URL packed, Path file) throws IOException {
    Files.createDirectories(file.getParent()).toFile().deleteOnExit();
    file.toFile().deleteOnExit();
    try (InputStream in = packed.openStream()) {
      Files.copy(in, file);
    }
  }
}
