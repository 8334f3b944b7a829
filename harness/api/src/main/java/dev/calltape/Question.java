package dev.calltape;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a choice of calls that the command makes. It is changed only right after a copy. */
final class Question {
  final Tape tape;

  /** The call that they lie under. Null stands for the whole tape. */
  final @Nullable String top;

  final List<String> flags = new ArrayList<>();

  /** The lists of patterns among the flags. */
  final List<String> methods = new ArrayList<>();

  /** The patterns that a {@code Class} has shown to be spelt right. */
  final List<String> vouched = new ArrayList<>();

  /** Null takes the calls as they stand. */
  @Nullable Duration patience = Duration.ofSeconds(10);

  Question(Tape tape, @Nullable String top) {
    this.tape = tape;
    this.top = top;
  }

  Question copy() {
    Question copy = new Question(tape, top);
    copy.flags.addAll(flags);
    copy.methods.addAll(methods);
    copy.vouched.addAll(vouched);
    copy.patience = patience;
    return copy;
  }

  Question with(String flag) {
    Question copy = copy();
    if (!flags.contains(flag)) {
      copy.flags.add(flag);
    }
    return copy;
  }

  Question withMethods(String flag, String patterns) {
    Question copy = with(flag + "=" + patterns);
    copy.methods.add(patterns);
    return copy;
  }

  List<String> arguments(String... more) {
    List<String> arguments = new ArrayList<>(flags);
    arguments.add(0, "calls");
    if (top != null) {
      arguments.addAll(Arrays.asList("--call", top));
    }
    arguments.addAll(Arrays.asList(more));
    return arguments;
  }
}
