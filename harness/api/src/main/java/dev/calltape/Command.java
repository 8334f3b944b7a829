package dev.calltape;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.calltape.command.CommandFile;
import dev.calltape.probe.Aside;
import dev.calltape.probe.Harness;
import dev.calltape.unpacking.Platform;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Runs the {@code calltape} command, which has the one decoder of tapes. As a process it needs no
 * native access from the JVM, and cannot harm it.
 */
final class Command extends Spliterators.AbstractSpliterator<String> {
  private static final int NOTHING_FOUND = 1;

  private final Process process;
  private final BufferedReader output;
  private final boolean namesACall;
  private final boolean mustFindSome;

  private Command(Tape tape, List<String> arguments, boolean mustFindSome) throws IOException {
    super(Long.MAX_VALUE, Spliterator.ORDERED);
    List<String> words = new ArrayList<>(arguments);
    words.add(1, tape.getPath().toString());
    words.replaceAll(Platform::asArgument);
    words.add(0, CommandFile.toRun());
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().put("NO_COLOR", "1");
    process = start(builder);
    output = reader(process.getInputStream());
    namesACall = arguments.contains("--call");
    this.mustFindSome = mustFindSome;
  }

  /** The JDK hands off the wait for a process, which must not count as work of an open block. */
  private static Process start(ProcessBuilder builder) throws IOException {
    if (!Agent.isLoaded() || Harness.tape() == null) {
      return builder.start();
    }
    Aside aside = new Aside();
    aside.exchange();
    try {
      return builder.start();
    } finally {
      aside.exchange();
    }
  }

  /** The first argument is the subcommand. */
  static Stream<String> lines(Tape tape, List<String> arguments) {
    return lines(tape, arguments, false);
  }

  private static Stream<String> lines(Tape tape, List<String> arguments, boolean mustFindSome) {
    try {
      Command command = new Command(tape, arguments, mustFindSome);
      return StreamSupport.stream(command, false).onClose(command.process::destroy);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  static String text(Tape tape, String... arguments) {
    try (Stream<String> lines = lines(tape, Arrays.asList(arguments))) {
      return lines.map(line -> line + "\n").collect(Collectors.joining());
    }
  }

  /**
   * For a question that has no empty answer.
   *
   * @throws IllegalStateException with the command's reason if it finds nothing
   */
  static List<JsonObject> rowsOrReason(Tape tape, List<String> arguments) {
    try (Stream<String> lines = lines(tape, arguments, true)) {
      return lines.map(Command::parse).collect(Collectors.toList());
    }
  }

  static JsonObject parse(String json) {
    try {
      return JsonParser.object().from(json);
    } catch (JsonParserException e) {
      throw new UncheckedIOException(
          new IOException("the calltape command printed something other than JSON", e));
    }
  }

  /** What shows in a shell where the question has looked. */
  static String toType(Question question) {
    String subcommand = question.subject == Question.Subject.STATEMENTS ? " sql " : " tree ";
    return quoted(CommandFile.toType()) + subcommand + quoted(question.tape.toString());
  }

  private static String quoted(String path) {
    return path.matches("[\\w/.:@+-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }

  @Override
  public boolean tryAdvance(Consumer<? super String> action) {
    try {
      String line = output.readLine();
      if (line == null) {
        checkStatus();
        return false;
      }
      action.accept(line);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** A tape without recordings has no calls, which is no error. A call that is not there is one. */
  private void checkStatus() throws IOException {
    String said = reader(process.getErrorStream()).lines().collect(Collectors.joining("\n"));
    try {
      int status = process.waitFor();
      if (status == NOTHING_FOUND && mustFindSome) {
        throw new IllegalStateException(said.replaceAll("(?m)^calltape: ", ""));
      }
      if (status != 0 && (status != NOTHING_FOUND || namesACall)) {
        throw new IOException(said.isEmpty() ? "calltape ended with status " + status : said);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new java.io.InterruptedIOException("interrupted while reading a tape");
    }
  }

  private static BufferedReader reader(InputStream in) {
    return new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
  }
}
