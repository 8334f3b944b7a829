package dev.calltape;

import com.grack.nanojson.JsonObject;
import dev.calltape.probe.Harness;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How many the command finds for a question, once the work under its top has ended. */
final class Tally {
  /** Their places are passed on a command line. */
  private static final int MOST_OPEN_TASKS = 4000;

  private static final long LONGEST_PAUSE_MS = 250;

  final long count;

  /** The chosen calls that the budget only counted. They are not among {@link #count}. */
  final long countedCalls;

  /** A sentence about those, if there are any. */
  final @Nullable String onlyCounted;

  /** The same about the chosen calls that lack their receiver and arguments. */
  final @Nullable String recordedLate;

  /** Why the budget keeps even the sum of both counts from being known. */
  final @Nullable String pastBudget;

  final List<Gap> gaps = new ArrayList<>();

  /** What had still not ended when the wait did. */
  final @Nullable String openWork;

  /** Why such work would not be on the tape at all. */
  final @Nullable String unfollowedWork;

  final boolean isTimed;
  final boolean isTopEnded;

  private Tally(JsonObject json, @Nullable String openWork) {
    this.count = json.getLong("count");
    this.countedCalls = json.getLong("counted_calls");
    this.onlyCounted = json.getString("only_counted");
    this.recordedLate = json.getString("recorded_late");
    this.pastBudget = json.getString("past_budget");
    json.getArray("gaps").forEach(gap -> gaps.add(Gap.of((JsonObject) gap)));
    this.openWork = openWork;
    this.isTimed = json.getBoolean("is_timed");
    this.isTopEnded = json.getBoolean("is_top_ended");
    this.unfollowedWork = json.getString("unfollowed_work");
  }

  static Tally of(Question question) {
    long start = System.nanoTime();
    for (long pauseMs = 2; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      Tally tally = now(question);
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (tally.openWork == null
          || question.patience == null
          || waited.compareTo(question.patience) >= 0) {
        return tally;
      }
      try {
        Thread.sleep(pauseMs);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new UncheckedIOException(
            new InterruptedIOException("interrupted while waiting, since " + tally.openWork));
      }
    }
  }

  /** The agent is asked first: what has ended by then is wholly on the tape. */
  private static Tally now(Question question) {
    long[] open = openWork(question);
    boolean isStalled =
        question.tape.isThisJvms() && Recorder.status().getState() == Status.State.STALLED;
    StringJoiner places = new StringJoiner(",", "--open=", "");
    for (int index = 0; index < open.length; index += 2) {
      places.add(open[index] + "." + open[index + 1]);
    }
    List<String> arguments = question.arguments("--limit=0");
    if (open.length > 0) {
      arguments.add(places.toString());
    }
    JsonObject json = Command.parse(Command.text(question.tape, arguments.toArray(new String[0])));
    if (json.has("refused")) {
      throw new IllegalArgumentException(json.getString("refused"));
    }
    if (isStalled) {
      return new Tally(json, "the tape's disk has not answered");
    }
    return open.length == 2 * MOST_OPEN_TASKS
        ? new Tally(json, "thousands of tasks have not ended")
        : new Tally(json, json.getString("open_work"));
  }

  private static long[] openWork(Question question) {
    long[] open = null;
    if (question.top != null && question.tape.isThisJvms()) {
      long recording = Long.parseLong(question.top.substring(0, question.top.indexOf('.')));
      open = Harness.openWork(recording, MOST_OPEN_TASKS);
    }
    return open == null ? new long[0] : open;
  }
}
