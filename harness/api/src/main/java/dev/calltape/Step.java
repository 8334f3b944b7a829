package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One step on the way back from a value to where it was made. */
public final class Step {
  /** What happened to the value. */
  public enum Kind {
    THROWN,
    RETURNED,
    /** To a local. */
    STORED,
    /** As an argument. */
    PASSED,
    READ,
    /** To a field. */
    WRITTEN,
    COMPUTED,
    CONSTANT,
    CREATED,
    /** The last one before a constant or a throw. */
    CONDITION,
    /** It went through code whose lines are not recorded. */
    NO_LINES,
    /** The tape does not have the next step. */
    UNKNOWN,
    /** The command is newer than this library, which has no name for it. */
    OTHER
  }

  private final JsonObject json;

  Step(JsonObject json) {
    this.json = json;
  }

  public Kind getKind() {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(json.getString("kind")))
        .findFirst()
        .orElse(Kind.OTHER);
  }

  /** Of the call that it lies in, such as {@code 1.7}. */
  public String getCallId() {
    return json.getString("id");
  }

  /** That call's, such as {@code Cart.add}. */
  public String getMethod() {
    return json.getString("method");
  }

  /** Zero if it is not known. */
  public int getLine() {
    return json.getInt("line");
  }

  /** As the {@code calltape} command prints it. */
  public String getText() {
    return json.getString("text");
  }

  /** What is being followed, as it was here. Null if the tape does not have it. */
  public @Nullable Value getValue() {
    return json.has("value") ? new Value(json.getObject("value")) : null;
  }

  /** Whether the tape makes it only likely. The steps after it then rest on it. */
  public boolean isGuess() {
    return getDoubt() != null;
  }

  /** Why it is a guess, or null. */
  public @Nullable String getDoubt() {
    return json.getString("guess");
  }

  /** Such as {@code 1.7 Cart.total:12 returned 5}. */
  @Override
  public String toString() {
    return (getCallId() + " " + getMethod() + (getLine() == 0 ? "" : ":" + getLine()))
        + (" " + getText())
        + (isGuess() ? " (a guess: " + getDoubt() + ")" : "");
  }
}
