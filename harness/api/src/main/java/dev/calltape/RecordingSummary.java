package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.Locale;

/** A recording that has ended, as a {@link TapeListener} hears of it. */
public final class RecordingSummary {
  private final Tape tape;
  private final JsonObject json;

  RecordingSummary(Tape tape, JsonObject json) {
    this.tape = tape;
    this.json = json;
  }

  /** The id of its root, such as {@code 3.1}. */
  public String getId() {
    return json.getString("id");
  }

  public String getThreadName() {
    return json.getString("thread");
  }

  /** Of the start method. */
  public String getClassName() {
    return json.getString("class");
  }

  public String getMethodName() {
    return json.getString("method");
  }

  public Call.Outcome getOutcome() {
    return Call.Outcome.valueOf(json.getString("outcome").toUpperCase(Locale.ROOT));
  }

  public Duration getDuration() {
    return Duration.ofNanos(json.getLong("duration_ns"));
  }

  /**
   * Every call under its root. They are read from the tape, which a bound may have trimmed since.
   */
  public Calls calls() {
    return new Calls(tape, getId());
  }

  /** Such as {@code 3.1 com.acme.Cart.add THREW}. */
  @Override
  public String toString() {
    return getId() + " " + getClassName() + "." + getMethodName() + " " + getOutcome();
  }
}
