package dev.calltape;

import dev.calltape.probe.Harness;
import java.nio.file.Paths;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A labelled block that is being recorded, or has been. */
public final class Recording implements AutoCloseable {
  private final Tape tape;
  private final String label;
  private final long[] span;

  /** Null once it is closed. */
  private @Nullable Thread thread = Thread.currentThread();

  /** The method whose own statements are the block, if it was running before the agent came. */
  private final @Nullable StackTraceElement unwovenCaller;

  private Recording(
      Tape tape, String label, long[] span, @Nullable StackTraceElement unwovenCaller) {
    this.unwovenCaller = unwovenCaller;
    this.tape = tape;
    this.label = label;
    this.span = span;
  }

  static Recording begin(String label, @Nullable StackTraceElement unwovenCaller) {
    Tape tape = new Tape(Paths.get(Objects.requireNonNull(Harness.tape())));
    return new Recording(
        tape,
        Objects.requireNonNull(label, "label"),
        Harness.begin(Harness.BLOCK, "", label, "", ""),
        unwovenCaller);
  }

  public String getLabel() {
    return label;
  }

  /** The tape that this JVM is writing. */
  public Tape getTape() {
    return tape;
  }

  /** The id of the call that stands for the block, such as {@code 3.1}. */
  public String getId() {
    if (span[0] == 0) {
      throw new IllegalStateException(
          "the block \"" + label + "\" is not on the tape: max-depth or max-calls left it out");
    }
    return span[0] + "." + span[1];
  }

  /** Every call of the block, at any depth, with those of the work that it has handed off. */
  public Calls calls() {
    return new Calls(tape, getId());
  }

  /** The SQL that the block executed. */
  public Statements sql() {
    return new Statements(tape, getId());
  }

  /** The block's writes to a field of an own class: {@code Cart.total}, or {@code Cart.*}. */
  public Writes writes(String field) {
    return ofBlock(Writes.to(field, tape, getId()));
  }

  /**
   * The same. It also serves for a field that no recorded code has touched.
   *
   * @throws IllegalArgumentException if the type has no field of that name
   */
  public Writes writes(Class<?> type, String field) {
    return ofBlock(Writes.to(type, field, tape, getId()));
  }

  private Writes ofBlock(Writes writes) {
    writes.question.unwovenCaller = unwovenCaller;
    return writes;
  }

  /**
   * Ends the block. A second call does nothing.
   *
   * @throws IllegalStateException on any thread but the one that began it
   */
  @Override
  public void close() {
    end(null);
  }

  void end(@Nullable Throwable thrown) {
    if (thread != null && !Thread.currentThread().equals(thread)) {
      throw new IllegalStateException(
          "the block \""
              + label
              + "\" must be closed on the thread that began it, "
              + thread.getName());
    }
    if (thread != null && span[0] != 0) {
      Harness.end(span, thrown == null ? Harness.PASSED : Harness.FAILED, thrown);
    }
    thread = null;
  }
}
