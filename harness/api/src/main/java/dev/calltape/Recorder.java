package dev.calltape;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.calltape.probe.Harness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/**
 * Controls this JVM's agent, as {@code calltape start}, {@code status}, {@code stop}, {@code dump}
 * and {@code detach} do from outside. Each method throws {@link IllegalStateException} with the
 * reason if there is no agent, or if it refuses.
 *
 * <pre>{@code
 * Recorder.start(new Recorder.Start().methods("**.OrderService.place").count(5));
 * Tape tape = Recorder.dump(Paths.get("orders.tape"));
 * }</pre>
 */
public final class Recorder {
  /** What to record, and for how long. Each method returns a changed copy. */
  public static final class Start {
    private final JsonObject request;

    /** The start methods that the JVM has, at once and without end. */
    public Start() {
      this(request("start"));
    }

    private Start(JsonObject request) {
      this.request = request;
    }

    /** Patterns as in the option {@code methods}. They replace the JVM's start methods. */
    public Start methods(String... patterns) {
      return with("methods", String.join(",", patterns));
    }

    public Start delay(Duration delay) {
      return with("delay_ms", milliseconds(delay));
    }

    /** Counted from the end of the delay. */
    public Start duration(Duration duration) {
      return with("duration_ms", milliseconds(duration));
    }

    /** Stops once this many recordings have started. */
    public Start count(long recordings) {
      if (recordings < 1) {
        throw new IllegalArgumentException("the count must be at least 1, not " + recordings);
      }
      return with("count", recordings);
    }

    private static long milliseconds(Duration time) {
      if (time.isNegative()) {
        throw new IllegalArgumentException("the time " + time + " is negative");
      }
      return time.plusNanos(999_999).toMillis();
    }

    private Start with(String name, Object value) {
      JsonObject changed = new JsonObject(request);
      changed.put(name, value);
      return new Start(changed);
    }
  }

  private Recorder() {}

  /** Lets recordings start. The limits replace those of an earlier start. */
  public static Status start(Start start) {
    return send(start.request);
  }

  public static Status start() {
    return start(new Start());
  }

  public static Status status() {
    return send(request("status"));
  }

  /** Stops recording. Calls that are open stay unfinished. */
  public static Status stop() {
    return stop(false);
  }

  /** Also puts the original code back until the next start. */
  public static Status stopAndUnweave() {
    return stop(true);
  }

  private static Status stop(boolean unweave) {
    JsonObject request = request("stop");
    request.put("unweave", unweave);
    return send(request);
  }

  /**
   * Copies what has been recorded so far to a new file, which only this user can read.
   *
   * @throws UncheckedIOException if the file exists or cannot be written
   */
  public static Tape dump(Path file) {
    Path absolute = file.toAbsolutePath();
    send(
        request("dump"),
        absolute.toString(),
        why -> new UncheckedIOException(why, new IOException(why)));
    return new Tape(absolute);
  }

  /** Closes the tape and puts the original code back. Only {@code calltape attach} undoes it. */
  public static Status detach() {
    return send(request("detach"));
  }

  /**
   * The tape that this JVM is writing.
   *
   * @throws IllegalStateException also with {@code disk=false}, where only a dump can be read
   */
  public static Tape tape() {
    Path path = status().getTapePath();
    if (path == null) {
      throw new IllegalStateException(
          "with disk=false the tape is in memory; Recorder.dump makes one to read");
    }
    return new Tape(path);
  }

  private static JsonObject request(String command) {
    return JsonObject.builder().value("command", command).done();
  }

  private static Status send(JsonObject request) {
    return send(request, "", IllegalStateException::new);
  }

  private static Status send(
      JsonObject request, String dumpFile, Function<String, RuntimeException> refusal) {
    String answer = Agent.isLoaded() ? Harness.control(JsonWriter.string(request), dumpFile) : null;
    if (answer == null) {
      throw Agent.missing();
    }
    JsonObject outcome = Command.parse(answer);
    if (outcome.has("error")) {
      throw refusal.apply(outcome.getString("error"));
    }
    return new Status(outcome.getObject("reply"));
  }
}
