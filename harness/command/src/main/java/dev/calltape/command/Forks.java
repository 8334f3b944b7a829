package dev.calltape.command;

import dev.calltape.unpacking.Platform;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The JVMs that one task of a build forks. The command decides what they are given, and what
 * becomes of their tapes.
 */
public final class Forks {
  /** How the processes of one {@code calltape test} find each other. */
  private static final String RUN_LOG = "CALLTAPE_RUN_LOG";

  /** What {@link #prepare} has found that they need, besides what they have. */
  public final List<String> flags = new ArrayList<>();

  public final Map<String, String> variables = new LinkedHashMap<>();

  private final String command;
  private final File tapes;
  private final File lastFailed;
  private final Consumer<String> log;

  /** The last failed run lies apart, since reading commands search a directory to any depth. */
  public Forks(String command, File outputFolder, String task, Consumer<String> log) {
    this.command = command;
    this.tapes = new File(outputFolder, "calltape/" + task);
    this.lastFailed = new File(outputFolder, "calltape-last-failed/" + task);
    this.log = log;
  }

  /**
   * Makes room for their tapes.
   *
   * @param fork has their flags as its command, their environment and their working directory
   * @param settings the agent's options, each as {@code NAME=VALUE}
   * @param rerunWords the command that runs the build again, up to the value of {@code rerun}
   * @return false if the task is to be skipped, since a test of another is being rerun
   */
  public boolean prepare(
      ProcessBuilder fork,
      File agent,
      boolean runTests,
      List<String> settings,
      List<String> rerunWords)
      throws IOException {
    List<String> words = new ArrayList<>(Arrays.asList("prepare", "--agent=" + agent));
    words.addAll(Arrays.asList("--tapes=" + tapes, "--last-failed=" + lastFailed));
    if (runTests) {
      words.add("--tests");
    }
    settings.forEach(setting -> words.add("--set=" + setting));
    rerunWords.forEach(word -> words.add("--rerun-word=" + word));
    words.add("--");
    words.addAll(fork.command());
    // A build may have replaced their environment, or have cached that of an earlier run.
    String runLog = System.getenv(RUN_LOG);
    if (runLog != null) {
      variables.put(RUN_LOG, runLog);
    }
    fork.environment().putAll(variables);
    String answer = run(fork, words);
    if (answer.isEmpty()) {
      return false;
    }
    for (String word : answer.split("\0", 0)) {
      if (word.startsWith("-")) {
        flags.add(word);
      } else {
        variables.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
      }
    }
    return true;
  }

  /** Names the tests in which they died, since they could not do so themselves. */
  public void conclude(String commandToType) {
    ProcessBuilder likeFork = new ProcessBuilder();
    likeFork.environment().putAll(variables);
    try {
      run(likeFork, Arrays.asList("conclude", "--command=" + commandToType, tapes.getPath()));
    } catch (IOException failure) {
      log.accept("calltape: cannot read the tapes of the JVMs that died (" + failure + ")");
    }
  }

  /** For a task whose tests cannot be given the flags. */
  public void leaveUnrecorded(String reason) throws IOException {
    run(new ProcessBuilder(), Arrays.asList("unrecorded", "--", reason));
  }

  private String run(ProcessBuilder builder, List<String> arguments) throws IOException {
    List<String> words = new ArrayList<>(Arrays.asList(command, "forks"));
    words.addAll(arguments);
    words.replaceAll(Platform::asArgument);
    // Its many lines of crashes come on one stream and its flags on the other, never much on both.
    boolean printsFlags = arguments.get(0).equals("prepare");
    Process process = builder.command(words).redirectErrorStream(!printsFlags).start();
    String output = printsFlags ? String.join("\n", lines(process.getInputStream())) : "";
    List<String> said = lines(printsFlags ? process.getErrorStream() : process.getInputStream());
    try {
      if (process.waitFor() != 0) {
        throw new IOException(String.join(" ", said));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while waiting for " + command, e);
    }
    said.forEach(log);
    return output;
  }

  private static List<String> lines(InputStream in) throws IOException {
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))) {
      return reader.lines().collect(Collectors.toList());
    }
  }
}
