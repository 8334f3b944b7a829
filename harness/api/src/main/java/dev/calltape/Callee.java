package dev.calltape;

import com.grack.nanojson.JsonObject;
import org.jspecify.annotations.Nullable;

/** A call that a {@link Line} made. */
public final class Callee {
  private final JsonObject json;

  Callee(JsonObject json) {
    this.json = json;
  }

  /** Null if it is no recorded {@link Call}, as those of the JDK are not. */
  public @Nullable String getId() {
    return json.getString("id");
  }

  /** The class that declares the method; without an id, the one that the line names. */
  public String getClassName() {
    return json.getString("class");
  }

  /** A constructor's is {@code <init>}. */
  public String getMethodName() {
    return json.getString("method");
  }

  /** Null if it threw or returns nothing, or the tape does not have the value. */
  public @Nullable Value getResult() {
    return json.has("result") ? new Value(json.getObject("result")) : null;
  }

  /** Such as {@code 1.8 Cart.price → 3}. */
  @Override
  public String toString() {
    String type = getClassName().substring(getClassName().lastIndexOf('.') + 1);
    return (getId() == null ? "" : getId() + " ")
        + (type + "." + getMethodName())
        + (getResult() == null ? "" : " → " + getResult());
  }
}
