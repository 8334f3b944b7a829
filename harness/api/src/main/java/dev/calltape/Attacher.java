package dev.calltape;

import dev.calltape.command.CommandFile;
import dev.calltape.unpacking.PrivateFiles;
import dev.calltape.unpacking.UserDirectories;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the command attach the agent. JDKs are about to refuse a JVM that does so itself. */
final class Attacher {
  /** Nothing tells whether the tests passed, so their tapes stay for a time. */
  private static final long KEPT_MS = TimeUnit.DAYS.toMillis(1);

  /** Those that were running then keep their code as it was. */
  private static volatile Set<String> unwovenMethods = new HashSet<>();

  private static @Nullable String refusal;

  private Attacher() {}

  /** Other threads wait until all classes are woven. A refusal stands for good. */
  static synchronized void attachIfAbsent() {
    if (refusal == null && !Agent.isLoaded()) {
      try {
        refusal = attach();
      } catch (IOException failure) {
        refusal = failure.getMessage();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("interrupted while Calltape's agent was attached", e);
      }
    }
    if (refusal != null && !(Agent.isLoaded() && Calltape.isAvailable())) {
      throw new IllegalStateException(
          ("Calltape's agent cannot be attached to this JVM: " + refusal + ". Start the JVM with")
              + (" -javaagent:" + CommandFile.agentToType() + "=start=api"));
    }
  }

  /** The caller of the library, if it is among the methods that were running at the attach. */
  static @Nullable StackTraceElement unwovenCaller() {
    if (unwovenMethods.isEmpty()) {
      return null;
    }
    return Arrays.stream(new Throwable().getStackTrace())
        .filter(frame -> !frame.getClassName().startsWith("dev.calltape."))
        .findFirst()
        .filter(frame -> unwovenMethods.contains(method(frame)))
        .orElse(null);
  }

  /** Linux's is the id in the namespace that the command will look in. */
  private static String ownPid() throws IOException {
    Path self = Paths.get("/proc/self");
    return Files.isSymbolicLink(self)
        ? Files.readSymbolicLink(self).toString()
        : ManagementFactory.getRuntimeMXBean().getName().split("@", -1)[0];
  }

  /** Returns why not, or null. */
  private static @Nullable String attach() throws IOException, InterruptedException {
    String pid = ownPid();
    List<String> words = new ArrayList<>(Arrays.asList(CommandFile.withAgent(), "attach", pid));
    words.addAll(Arrays.asList("--start=api", "--quiet"));
    // An attach leaves lines out unless it is asked for them, whatever the property says.
    words.add("--record-lines=" + System.getProperty("calltape.record-lines", "own"));
    if (System.getProperty("calltape.file") == null) {
      words.add("--file=" + directoryForTapes().toString().replace("%", "%%") + File.separator);
    }
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String said;
    try (BufferedReader output =
        new BufferedReader(
            new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
      said = output.lines().collect(Collectors.joining(" "));
    }
    unwovenMethods =
        Thread.getAllStackTraces().values().stream()
            .flatMap(Arrays::stream)
            .map(Attacher::method)
            .collect(Collectors.toSet());
    return process.waitFor() == 0 ? null : said.replaceFirst("^(calltape: )?(" + pid + ": )?", "");
  }

  /** Outside the project, and closed to other users. */
  private static Path directoryForTapes() throws IOException {
    PrivateFiles files = new PrivateFiles();
    File cache = UserDirectories.cache();
    Path directory;
    try {
      directory = cache == null ? null : files.claimDirectory(cache.toPath().resolve("blocks"));
    } catch (IOException notPrivate) {
      directory = null;
    }
    if (directory == null) {
      return files.newDirectory(Paths.get(System.getProperty("java.io.tmpdir", "")));
    }
    long limit = System.currentTimeMillis() - KEPT_MS;
    File[] old = directory.toFile().listFiles(file -> file.lastModified() < limit);
    for (File file : old == null ? new File[0] : old) {
      if (file.isFile() && file.getName().matches("calltape-.*\\.tape(\\.rings)?")) {
        Files.deleteIfExists(file.toPath());
      }
    }
    return directory;
  }

  private static String method(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }
}
