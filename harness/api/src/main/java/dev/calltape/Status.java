package dev.calltape;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the agent was doing when it answered. */
public final class Status {
  /** Whether start methods start recordings. */
  public enum State {
    RECORDING,
    /** The disk does not answer, so calls are dropped until it does. */
    STALLED,
    /** For a delay to pass, or for a trigger. */
    WAITING,
    STOPPED,
    /** Stopped, and running the original code. */
    UNWOVEN,
    DETACHED,
    /** For good: {@link Status#getFault} says why. */
    FAILED,
    /** One that only a later release of this library knows. */
    UNKNOWN
  }

  private final JsonObject json;

  Status(JsonObject json) {
    this.json = json;
  }

  public State getState() {
    for (State state : State.values()) {
      if (state.name().equalsIgnoreCase(json.getString("state"))) {
        return state;
      }
    }
    return State.UNKNOWN;
  }

  /** The start methods, as the option {@code methods} has them. Empty for the default. */
  public String getMethods() {
    return json.getString("methods");
  }

  /** Null with {@code disk=false}. */
  public @Nullable Path getTapePath() {
    return json.isNull("tape") ? null : Paths.get(json.getString("tape"));
  }

  public long getTapeBytes() {
    return json.getLong("tape_bytes");
  }

  /** How many have begun. */
  public long getRecordings() {
    return json.getLong("recordings");
  }

  /** How many of those the option {@code keep} has discarded. */
  public long getDiscarded() {
    return json.getLong("discarded");
  }

  /** The files that triggers have written. */
  public List<Path> getDumps() {
    return texts("dumps").stream().map(Paths::get).collect(Collectors.toList());
  }

  /** Why recording has stopped for good, or null. */
  public @Nullable String getFault() {
    return json.getString("fault");
  }

  /** What the agent had to say about the request, such as that a pattern matches nothing. */
  public List<String> getRemarks() {
    return texts("remarks");
  }

  private List<String> texts(String name) {
    return json.getArray(name).stream().map(String::valueOf).collect(Collectors.toList());
  }

  @Override
  public String toString() {
    return JsonWriter.string(json);
  }
}
