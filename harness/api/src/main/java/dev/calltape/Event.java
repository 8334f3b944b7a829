package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A recorded event of an {@link EventType}. */
public final class Event {
  private final JsonObject json;

  Event(JsonObject json) {
    this.json = json;
  }

  public String getName() {
    return json.getString("name");
  }

  /** The id of the call that it happened in, such as {@code 1.7}. */
  public String getCallId() {
    return json.getString("call");
  }

  public String getThreadName() {
    return json.getString("thread");
  }

  /** Null unless it was timed. */
  public @Nullable Duration getDuration() {
    return json.isNull("duration_ns") ? null : Duration.ofNanos(json.getLong("duration_ns"));
  }

  /**
   * The value of a field.
   *
   * @throws NoSuchElementException if there is none of that name
   */
  public Value field(String name) {
    if (!json.getObject("fields").has(name)) {
      throw new NoSuchElementException("there is no field " + name + " in " + this);
    }
    return new Value(json.getObject("fields").getObject(name));
  }

  /** Such as {@code cache.miss(key: "tea")}. */
  @Override
  public String toString() {
    return json.getObject("fields").keySet().stream()
        .map(name -> name + ": " + field(name))
        .collect(Collectors.joining(", ", getName() + "(", ")"));
  }
}
