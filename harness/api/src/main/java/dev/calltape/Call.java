package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One recorded call. */
public final class Call {
  /** How a call ended. */
  public enum Outcome {
    RETURNED,
    THREW,
    UNFINISHED
  }

  private final Tape tape;
  private final JsonObject json;

  Call(Tape tape, JsonObject json) {
    this.tape = tape;
    this.json = json;
  }

  /** Such as {@code 1.7}: the same as in the {@code calltape} command. */
  public String getId() {
    return json.getString("id");
  }

  /** Null for the root of a recording. */
  public @Nullable String getParentId() {
    return json.getString("parent");
  }

  public String getThreadName() {
    return json.getString("thread");
  }

  /** The class that declares the method, as {@link Class#getName} gives it. */
  public String getClassName() {
    return json.getString("class");
  }

  /** A constructor's is {@code <init>}. */
  public String getMethodName() {
    return json.getString("method");
  }

  /** Whether the class is one of the user's own. */
  public boolean isOwn() {
    return json.getBoolean("own");
  }

  /**
   * The display name of the test, or the label of the block, that this call stands for. Otherwise
   * null.
   */
  public @Nullable String getLabel() {
    return json.has("span") ? json.getObject("span").getString("name") : null;
  }

  public Outcome getOutcome() {
    return Outcome.valueOf(json.getString("outcome").toUpperCase(Locale.ROOT));
  }

  /**
   * Whether it was past the option {@code budget}, and was recorded only for what happened within
   * it. It then has no receiver or arguments, and has lasted longer than its duration.
   */
  public boolean isLate() {
    return json.getBoolean("late");
  }

  public Duration getDuration() {
    return Duration.ofNanos(json.getLong("duration_ns"));
  }

  /**
   * Null for a static method.
   *
   * @throws IllegalStateException if the call {@linkplain #isLate is late}
   */
  public @Nullable Value getReceiver() {
    return json.isNull("this") ? null : new Value(withInputs().getObject("this"));
  }

  /**
   * In the order of the parameters.
   *
   * @throws IllegalStateException if the call has any, but {@linkplain #isLate is late}
   */
  public List<Value> getArguments() {
    return Value.all((json.getArray("args").isEmpty() ? json : withInputs()).getArray("args"));
  }

  /** Counted from zero. */
  public Value argument(int index) {
    return getArguments().get(index);
  }

  /**
   * By the parameter's name, which a class has if it was compiled with debug information or {@code
   * -parameters}.
   *
   * @throws NoSuchElementException if there is none of that name
   */
  public Value argument(String name) {
    for (Object argument : withInputs().getArray("args")) {
      if (name.equals(((JsonObject) argument).getString("name"))) {
        return new Value((JsonObject) argument);
      }
    }
    throw new NoSuchElementException("there is no argument " + name + " in " + this);
  }

  /**
   * A constructor's result is its object, and a void method's has the type {@code void}.
   *
   * @throws IllegalStateException if the call did not return
   */
  public Value getResult() {
    return ending("result", "return");
  }

  /**
   * What the call threw.
   *
   * @throws IllegalStateException if it did not throw
   */
  public Value getException() {
    return ending("thrown", "throw");
  }

  /** Every call under this one, at any depth. */
  public Calls calls() {
    return new Calls(tape, getId());
  }

  /** The SQL that was executed under this call. */
  public Statements sql() {
    return new Statements(tape, getId());
  }

  /** The writes in and under this call. See {@link Recording#writes(String)}. */
  public Writes writes(String field) {
    return Writes.to(field, tape, getId());
  }

  /** The calls directly under this one. */
  public Calls callees() {
    return calls().directly();
  }

  /**
   * What its own code did, line by line.
   *
   * @throws IllegalStateException with the reason if the tape has none of that, as for a library's
   *     method or a {@linkplain #isLate late} call
   */
  public Listing<Line> lines() {
    return Listing.ofLines(tape, this);
  }

  /**
   * Follows its result, or the value behind its exception, back to where that was made.
   *
   * @throws IllegalStateException if it has neither
   */
  public Listing<Step> why() {
    return Listing.ofSteps(tape, this);
  }

  /**
   * The same for an argument, a local or a field, as this call last used it. {@code #2} is the
   * second argument.
   *
   * @throws IllegalStateException if it has nothing of that name
   */
  public Listing<Step> why(String name) {
    return Listing.ofSteps(tape, this, "--name=" + Objects.requireNonNull(name, "name"));
  }

  /** Such as {@code 1.7 Cart.add("tea") → 2}. */
  @Override
  public String toString() {
    String type = getClassName().substring(getClassName().lastIndexOf('.') + 1);
    String arguments =
        isLate()
            ? "(past the budget)"
            : getArguments().stream()
                .map(Value::getText)
                .collect(Collectors.joining(", ", "(", ")"));
    String ending =
        json.has("thrown")
            ? " threw " + getException()
            : json.has("result") ? " → " + getResult() : " (unfinished)";
    return getId()
        + " "
        + (getLabel() == null ? type + "." + getMethodName() + arguments : getLabel())
        + ending.replace(" → void", "");
  }

  private JsonObject withInputs() {
    if (isLate()) {
      throw new IllegalStateException(
          "the call lacks its receiver and arguments; budget=none records them: " + this);
    }
    return json;
  }

  private Value ending(String field, String verb) {
    if (!json.has(field)) {
      throw new IllegalStateException("the call did not " + verb + ": " + this);
    }
    return new Value(json.getObject(field));
  }
}
