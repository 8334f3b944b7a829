package dev.calltape;

import com.grack.nanojson.JsonObject;
import dev.calltape.probe.Harness;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A choice of the writes to a field, in the order of time. A constructor's writes count, and so do
 * those that store the value which the field had.
 */
public final class Writes extends Choice<Write> {
  private static final int MOST_QUOTED = 10;

  private Writes(Question question) {
    super(question);
  }

  static Writes to(String field, Tape tape, @Nullable String top) {
    Narrowing narrowing = Narrowing.wanting(field, "to " + field, "--writes");
    return new Writes(new Question(Question.Subject.WRITES, tape, top).with(narrowing));
  }

  static Writes to(Class<?> type, String field, Tape tape, @Nullable String top) {
    String declaring = Members.declarerOfField(type, field).getName();
    Writes writes = to(type.getName() + "." + field, tape, top);
    if (tape.isThisJvms() && Harness.recordsWritesTo(declaring)) {
      writes.question.narrowings.forEach(narrowing -> narrowing.vouched = narrowing.wanted);
    }
    return writes;
  }

  public Writes where(Predicate<? super Write> condition) {
    return new Writes(meeting(condition));
  }

  /** Like {@link Calls#waitingAtMost}. */
  public Writes waitingAtMost(Duration patience) {
    return new Writes(question.waiting(Objects.requireNonNull(patience, "patience")));
  }

  /** Like {@link Calls#soFar}. It also answers although an option has left code unwoven. */
  public Writes soFar() {
    return new Writes(question.waiting(null));
  }

  @Override
  Write item(JsonObject row) {
    return new Write(row);
  }

  @Override
  String evidence(long found) {
    return question.first(Math.min(found, MOST_QUOTED)).stream()
        .map(row -> "  " + item(row) + "\n")
        .collect(Collectors.joining());
  }
}
