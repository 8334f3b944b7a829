package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One time that a line of a call ran. */
public final class Line {
  private final JsonObject json;

  Line(JsonObject json) {
    this.json = json;
  }

  /** Zero in a class that was compiled without line numbers. */
  public int getNumber() {
    return json.getInt("line");
  }

  /** For each loop around it, the outermost first: which pass this is, counted from 1. */
  public List<Long> getIterations() {
    return json.getArray("iterations").stream()
        .map(number -> ((Number) number).longValue())
        .collect(Collectors.toList());
  }

  /**
   * Zero, unless it stands for passes of a loop that were not kept. It then has the values with
   * which that loop was left.
   */
  public long getPassesLeftOut() {
    return json.getLong("passes_left_out");
  }

  /** By the names of the locals. Of several stores to one, it has the last. */
  public Map<String, Value> getStores() {
    return values("stores", store -> store.getString("name"));
  }

  /**
   * What the local held after this line.
   *
   * @throws NoSuchElementException if the line did not store to it
   */
  public Value stored(String name) {
    Value value = getStores().get(name);
    if (value == null) {
      throw new NoSuchElementException("there is no store to " + name + " in " + this);
    }
    return value;
  }

  /** The stores to arrays, by names such as {@code totals[2]}. */
  public Map<String, Value> getElements() {
    return values("elements", it -> it.getString("array") + "[" + it.getString("index") + "]");
  }

  /**
   * Where one instruction led to many, as a {@code forEach} does, it has the first few and the
   * last; {@link Call#callees} has them all. A call of the JDK's is here only if its result was
   * recorded.
   */
  public List<Callee> getCalls() {
    return objects("calls").map(Callee::new).collect(Collectors.toList());
  }

  /** The line that a condition or a switch on this one led to. Otherwise null. */
  public @Nullable Integer getWentTo() {
    return json.isNumber("went_to") ? json.getInt("went_to") : null;
  }

  /** Null unless this line returned or threw. A later line may have caught what it threw. */
  public Call.@Nullable Outcome getOutcome() {
    String outcome = json.getString("outcome");
    return outcome == null ? null : Call.Outcome.valueOf(outcome.toUpperCase(Locale.ROOT));
  }

  /** Such as {@code line 12: 1.8 Cart.price → 3, total = 5}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "line " + getNumber() + ": ", "");
    text.setEmptyValue("line " + getNumber());
    getCalls().forEach(callee -> text.add(callee.toString()));
    getStores().forEach((name, value) -> text.add(name + " = " + value));
    getElements().forEach((name, value) -> text.add(name + " = " + value));
    if (getWentTo() != null) {
      text.add("went to line " + getWentTo());
    }
    if (getOutcome() != null) {
      text.add(json.getString("outcome"));
    }
    return text.toString();
  }

  private Map<String, Value> values(String field, Function<JsonObject, String> name) {
    Map<String, Value> values = new LinkedHashMap<>();
    objects(field).forEach(it -> values.put(name.apply(it), new Value(it.getObject("value"))));
    return values;
  }

  private Stream<JsonObject> objects(String field) {
    return json.getArray(field).stream().map(JsonObject.class::cast);
  }
}
