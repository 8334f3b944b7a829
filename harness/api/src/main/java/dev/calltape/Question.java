package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a choice asks of the command. It is changed only right after a copy. */
final class Question {
  enum Subject {
    CALLS("calls"),
    STATEMENTS("SQL statements"),
    WRITES("writes");

    private final String noun;

    Subject(String noun) {
      this.noun = noun;
    }
  }

  final Subject subject;
  final Tape tape;

  /** The call that they lie under. Null stands for the whole tape. */
  final @Nullable String top;

  final List<Narrowing> narrowings = new ArrayList<>();

  /** Null takes the tape as it stands. */
  @Nullable Duration patience = Duration.ofSeconds(10);

  /** The method that began the block, if it may be running its code from before the agent came. */
  @Nullable StackTraceElement unwovenCaller;

  Question(Subject subject, Tape tape, @Nullable String top) {
    this.subject = subject;
    this.tape = tape;
    this.top = top;
  }

  Question with(Narrowing narrowing) {
    Question copy = waiting(patience);
    copy.narrowings.add(narrowing);
    return copy;
  }

  Question without(Narrowing narrowing) {
    Question copy = waiting(patience);
    copy.narrowings.remove(narrowing);
    return copy;
  }

  Question waiting(@Nullable Duration patience) {
    Question copy = new Question(subject, tape, top);
    copy.narrowings.addAll(narrowings);
    copy.patience = patience;
    copy.unwovenCaller = unwovenCaller;
    return copy;
  }

  /** That part of each narrowing which has it. */
  List<String> all(Function<Narrowing, @Nullable String> part) {
    List<String> parts = new ArrayList<>();
    for (Narrowing narrowing : narrowings) {
      String found = part.apply(narrowing);
      if (found != null) {
        parts.add(found);
      }
    }
    return parts;
  }

  boolean hasCondition() {
    return narrowings.stream().anyMatch(narrowing -> narrowing.condition != null);
  }

  List<String> arguments(String... more) {
    Set<String> flags = new LinkedHashSet<>();
    narrowings.forEach(narrowing -> flags.addAll(narrowing.flags));
    if (subject == Subject.STATEMENTS) {
      flags.add("--sql");
    } else if (subject == Subject.WRITES && all(narrowing -> narrowing.wanted).isEmpty()) {
      flags.add("--writes=*");
    }
    List<String> arguments = new ArrayList<>(flags);
    arguments.add(0, "calls");
    if (top != null) {
      arguments.addAll(Arrays.asList("--call", top));
    }
    arguments.addAll(Arrays.asList(more));
    return arguments;
  }

  /** Calls come in the order of their tree, and the others in that of time. It must be closed. */
  Stream<JsonObject> rows(String... more) {
    // The command's last line is its tally.
    Stream<JsonObject> rows =
        Command.lines(tape, arguments(more))
            .map(Command::parse)
            .filter(row -> row.has("id"))
            .filter(
                row ->
                    narrowings.stream()
                        .allMatch(it -> it.condition == null || it.condition.test(row)));
    return subject == Subject.CALLS ? rows : rows.sorted(Moments.ORDER);
  }

  List<JsonObject> first(long most, String... more) {
    try (Stream<JsonObject> rows = rows(more)) {
      return rows.limit(most).collect(Collectors.toList());
    }
  }

  /** Such as {@code calls to findById that threw}. */
  @Override
  public String toString() {
    Stream<String> phrases = narrowings.stream().map(narrowing -> narrowing.phrase);
    return Stream.concat(Stream.of(subject.noun), phrases.filter(phrase -> !phrase.isEmpty()))
        .collect(Collectors.joining(" "));
  }
}
