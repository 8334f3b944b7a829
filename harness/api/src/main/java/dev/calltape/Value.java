package dev.calltape;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a value was at the moment of its call. An accessor for another type than the value has
 * throws {@link IllegalStateException}, and so does one for a value that was cut short or redacted.
 */
public final class Value {
  private final JsonObject json;

  Value(JsonObject json) {
    this.json = json;
  }

  static List<Value> all(JsonArray values) {
    return values.stream().map(value -> new Value((JsonObject) value)).collect(Collectors.toList());
  }

  /** The type of the value itself, such as {@code int} or {@code java.util.ArrayList}. */
  public String getType() {
    return json.getString("type");
  }

  /**
   * As the {@code calltape} command prints it. For a {@code BigDecimal}, a date and the like, it is
   * what {@code parse} takes.
   */
  public String getText() {
    return json.getString("text");
  }

  public boolean isNull() {
    return getType().equals("null");
  }

  /** Whether the tape has only the start of this string, array, collection or map. */
  public boolean isTruncated() {
    return json.getBoolean("truncated");
  }

  /** The identity hash in hexadecimal, or null. It is a hint: two objects may share one. */
  public @Nullable String getIdentity() {
    return json.getString("identity");
  }

  public boolean asBoolean() {
    return Boolean.parseBoolean(textOf("a boolean", "boolean", "java.lang.Boolean"));
  }

  public char asChar() {
    String text = textOf("a char", "char", "java.lang.Character");
    return unquoted(text.equals("'\"'") ? "'\\\"'" : text.replace("\\''", "''")).charAt(0);
  }

  /** For any whole number that fits. */
  public int asInt() {
    return Math.toIntExact(asLong());
  }

  /** For a {@code byte}, {@code short}, {@code int} or {@code long}, boxed or not. */
  public long asLong() {
    return Long.parseLong(
        textOf(
            "a whole number",
            "byte",
            "short",
            "int",
            "long",
            "java.lang.Byte",
            "java.lang.Short",
            "java.lang.Integer",
            "java.lang.Long"));
  }

  /** For a {@code float} or a {@code double}, boxed or not. */
  public double asDouble() {
    String text =
        textOf("a floating-point number", "float", "double", "java.lang.Float", "java.lang.Double");
    return getType().endsWith("loat") ? Float.parseFloat(text) : Double.parseDouble(text);
  }

  public String asString() {
    String text = textOf("a string", "java.lang.String");
    require(!isTruncated(), "a whole string; raise recorder.max-string-length");
    return unquoted(text);
  }

  public <E extends Enum<E>> E asEnum(Class<E> type) {
    String text = textOf("a " + type.getName(), type.getName());
    return Enum.valueOf(type, text.substring(text.lastIndexOf('.') + 1));
  }

  /** The true size of an array, a collection or a map, however few of its items were recorded. */
  public long getSize() {
    require(json.has("size"), "an array, a collection or a map");
    return json.getLong("size");
  }

  /**
   * The first items of an array or a collection, or what an {@code Optional}, an atomic or a pair
   * holds.
   */
  public List<Value> getItems() {
    require(json.has("items"), "an array, a collection or a holder");
    return all(json.getArray("items"));
  }

  /** The first entries of a map. */
  public List<Map.Entry<Value, Value>> getEntries() {
    require(json.has("entries"), "a map");
    List<Map.Entry<Value, Value>> entries = new ArrayList<>();
    for (Object entry : json.getArray("entries")) {
      JsonObject pair = (JsonObject) entry;
      entries.add(
          new AbstractMap.SimpleImmutableEntry<>(
              new Value(pair.getObject("key")), new Value(pair.getObject("value"))));
    }
    return entries;
  }

  /** A field of an object whose class is in {@code record-fields}. */
  public Value field(String name) {
    require(
        json.has("fields") && json.getObject("fields").has(name),
        "an object with the recorded field " + name);
    return new Value(json.getObject("fields").getObject(name));
  }

  /** An exception's message, or null. */
  public @Nullable String getMessage() {
    require(json.has("suppressed"), "an exception");
    return json.getString("message");
  }

  /** An exception's cause, or null. */
  public @Nullable Value getCause() {
    require(json.has("suppressed"), "an exception");
    return json.isNull("cause") ? null : new Value(json.getObject("cause"));
  }

  @Override
  public String toString() {
    return getText();
  }

  private String textOf(String wanted, String... types) {
    require(Arrays.asList(types).contains(getType()), wanted);
    return getText();
  }

  private void require(boolean holds, String wanted) {
    if (!holds) {
      throw new IllegalStateException(getText() + " (" + getType() + ") is not " + wanted);
    }
  }

  /** Between their quotes, the command's literals have JSON's escapes. */
  private static String unquoted(String literal) {
    return Command.parse("{\"text\":\"" + literal.substring(1, literal.length() - 1) + "\"}")
        .getString("text");
  }
}
