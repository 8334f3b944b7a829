package dev.calltape.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.logging.Logger;

/**
 * What becomes of a task's tapes when it runs again. Those of a run that is known to have passed
 * are removed. Any others replace the last failed run.
 */
final class TapeHistory {
  /** A build that fails or is killed leaves no mark, so it is the pass that does. */
  private static final String PASSED = ".passed";

  private final File latest;
  private final File lastFailed;

  TapeHistory(AgentArguments arguments) {
    latest = arguments.getTapes().get().getAsFile();
    lastFailed = arguments.getLastFailedTapes().get().getAsFile();
  }

  void makeRoom(Logger logger) {
    try {
      List<File> tapes = tapesIn(latest);
      if (unclosedTapes().isEmpty() && Files.exists(passMark())) {
        remove(tapes);
      } else if (!tapes.isEmpty()) {
        remove(tapesIn(lastFailed));
        Path aside = Files.createDirectories(lastFailed.toPath());
        for (File tape : tapes) {
          Files.move(tape.toPath(), aside.resolve(tape.getName()));
        }
      }
    } catch (IOException failure) {
      logger.warn("calltape: cannot clear the old tapes from {} ({})", latest, failure.toString());
    }
    if (passMark().toFile().exists() && !passMark().toFile().delete()) {
      logger.warn("calltape: cannot remove {}", passMark());
    }
    if (!tapesIn(lastFailed).isEmpty()) {
      logger.lifecycle("calltape: the last failed run is kept in {}", lastFailed);
    }
  }

  void markPassed(Logger logger) {
    try {
      if (!tapesIn(latest).isEmpty()) {
        Files.write(passMark(), new byte[0]);
      }
    } catch (IOException failure) {
      logger.warn("calltape: cannot write {} ({})", passMark(), failure.toString());
    }
  }

  /** Of the latest run. Only a JVM that has not closed its tape leaves rings. */
  List<File> unclosedTapes() {
    return tapesIn(latest).stream()
        .filter(tape -> new File(tape + ".rings").exists())
        .collect(Collectors.toList());
  }

  private Path passMark() {
    return latest.toPath().resolve(PASSED);
  }

  private static List<File> tapesIn(File directory) {
    File[] files =
        directory.listFiles(
            (parent, name) -> name.endsWith(".tape") || name.endsWith(".tape.rings"));
    return files == null ? Collections.emptyList() : Arrays.asList(files);
  }

  private static void remove(List<File> files) throws IOException {
    for (File file : files) {
      Files.deleteIfExists(file.toPath());
    }
  }
}
