package dev.calltape.gradle;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.logging.Logger;

/** Names the tests in which a task's JVMs died, since those could not do so themselves. */
final class Crashes {
  private Crashes() {}

  static void report(AgentArguments arguments, Logger logger) {
    List<File> tapes = new TapeHistory(arguments).unclosedTapes();
    if (tapes.isEmpty()) {
      return;
    }
    List<String> command = new ArrayList<>();
    command.add(new File(arguments.getTools().getSingleFile(), UnpackTools.COMMAND).getPath());
    command.add("crashes");
    tapes.forEach(tape -> command.add(tape.getPath()));
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      try (BufferedReader lines =
          new BufferedReader(
              new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
        lines.lines().forEach(logger::error);
      }
    } catch (IOException failure) {
      logger.warn("calltape: cannot read the tapes of the JVMs that died ({})", failure.toString());
    }
  }
}
