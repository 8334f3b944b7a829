package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A choice of executions of SQL, in the order of time. They are counted as {@code calltape sql}
 * counts them: once however many pools wrap the driver, and a batch as one.
 */
public final class Statements extends Choice<Statement> {
  private static final int MOST_QUOTED = 10;

  Statements(Tape tape, @Nullable String top) {
    this(new Question(Question.Subject.STATEMENTS, tape, top));
  }

  private Statements(Question question) {
    super(question);
  }

  /** Those of this very text. Letter case and the amount of white space do not matter. */
  public Statements withText(String sql) {
    return new Statements(question.with(Narrowing.wanting(sql, "with the text " + sql, "--text")));
  }

  /** The same, for a part of the text. */
  public Statements containing(String part) {
    return new Statements(
        question.with(Narrowing.wanting(part, "containing " + part, "--containing")));
  }

  public Statements where(Predicate<? super Statement> condition) {
    return new Statements(meeting(condition));
  }

  /** Like {@link Calls#waitingAtMost}. */
  public Statements waitingAtMost(Duration patience) {
    return new Statements(question.waiting(Objects.requireNonNull(patience, "patience")));
  }

  /** Like {@link Calls#soFar}. */
  public Statements soFar() {
    return new Statements(question.waiting(null));
  }

  @Override
  Statement item(JsonObject row) {
    return new Statement(row);
  }

  /** Each text once, the most repeated first. If none was found, all that were executed. */
  @Override
  String evidence(long found) {
    Question shown =
        found > 0 ? question : new Question(question.subject, question.tape, question.top);
    Map<String, Long> counts;
    try (Stream<JsonObject> rows = shown.rows()) {
      counts =
          rows.map(row -> item(row).describeText())
              .collect(Collectors.groupingBy(it -> it, LinkedHashMap::new, Collectors.counting()));
    }
    return (found > 0 ? "" : counts.isEmpty() ? "No SQL was executed.\n" : "These were executed:\n")
        + counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(MOST_QUOTED)
            .map(text -> "  " + text.getValue() + " × " + text.getKey() + "\n")
            .collect(Collectors.joining())
        + (counts.size() > MOST_QUOTED
            ? "  … and " + (counts.size() - MOST_QUOTED) + " more\n"
            : "");
  }
}
