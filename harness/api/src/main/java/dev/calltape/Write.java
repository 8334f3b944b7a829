package dev.calltape;

import com.grack.nanojson.JsonObject;
import org.jspecify.annotations.Nullable;

/** One write to a field. */
public final class Write {
  private final JsonObject json;

  Write(JsonObject json) {
    this.json = json;
  }

  /** Of the call that made it, such as {@code 1.7}. */
  public String getCallId() {
    return json.getString("id");
  }

  /** The class that declares the field. */
  public String getClassName() {
    return json.getString("class");
  }

  public String getFieldName() {
    return json.getString("field");
  }

  /** Such as {@code Cart@4b1c}. Null for a static field. */
  public @Nullable String getObjectName() {
    return json.getString("object");
  }

  /** What was stored. */
  public Value getValue() {
    return new Value(json.getObject("recorded"));
  }

  /** Such as {@code 1.7 Cart@4b1c.total = 2 at Cart.java:12}. */
  @Override
  public String toString() {
    return getCallId() + " " + json.getString("text");
  }
}
