package dev.calltape;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A choice of calls, in the order in which they were entered. It holds none: each method that
 * answers reads the tape anew. The methods that narrow it return a new choice.
 */
public final class Calls {
  private static final int MOST_QUOTED = 5;

  private final Tape tape;

  /** The call that they lie under. Null stands for the whole tape. */
  private final @Nullable String top;

  private final int depth;
  private final String description;

  /** Makes a test that is given every call in turn, and so may remember some. */
  private final Supplier<Predicate<Call>> tests;

  Calls(Tape tape, @Nullable String top) {
    this(tape, top, -1, "calls", () -> call -> true);
  }

  private Calls(
      Tape tape,
      @Nullable String top,
      int depth,
      String description,
      Supplier<Predicate<Call>> tests) {
    this.tape = tape;
    this.top = top;
    this.depth = depth;
    this.description = description;
    this.tests = tests;
  }

  /**
   * The calls of these methods: {@code findById}, {@code Cart.add} or {@code
   * com.acme.**.*Service.get*}. The class is the one that declares the code that ran, not an
   * interface. A misspelt name matches nothing, so {@link #assertNone} holds for it.
   */
  public Calls to(String methods) {
    return where("to " + methods, new MethodPattern(methods));
  }

  /** The calls at any depth under a call of these methods. */
  public Calls under(String methods) {
    MethodPattern pattern = new MethodPattern(methods);
    return narrowed("under " + methods, () -> new Under(pattern));
  }

  public Calls thatThrew() {
    return where("that threw", call -> call.getOutcome() == Call.Outcome.THREW);
  }

  /** The calls of the user's own classes. */
  public Calls own() {
    return where("of own classes", Call::isOwn);
  }

  public Calls where(Predicate<? super Call> condition) {
    return where("that meet a condition", condition);
  }

  /** The stream must be closed unless it is used up. */
  public Stream<Call> stream() {
    List<String> arguments = new ArrayList<>(Arrays.asList("tree", "--json"));
    Collections.addAll(arguments, top == null ? new String[0] : new String[] {"--call", top});
    Collections.addAll(
        arguments, depth < 0 ? new String[0] : new String[] {"--depth", String.valueOf(depth)});
    Stream<Call> all =
        Command.lines(tape, arguments).map(line -> new Call(tape, Command.parse(line)));
    return all.filter(tests.get()).filter(call -> !call.getId().equals(top));
  }

  public void forEach(Consumer<? super Call> action) {
    try (Stream<Call> calls = stream()) {
      calls.forEachOrdered(action);
    }
  }

  public long count() {
    try (Stream<Call> calls = stream()) {
      return calls.count();
    }
  }

  public List<Call> toList() {
    return first(Integer.MAX_VALUE);
  }

  /**
   * The one call.
   *
   * @throws AssertionError if there is none, or there are more
   */
  public Call single() {
    List<Call> found = first(2);
    if (found.size() != 1) {
      throw failure(1);
    }
    return found.get(0);
  }

  /**
   * Checks how many there are.
   *
   * @throws AssertionError with the part of the tree that shows them
   */
  public void assertCount(long expected) {
    if (count() != expected) {
      throw failure(expected);
    }
  }

  /** Like {@code assertCount(0)}. */
  public void assertNone() {
    assertCount(0);
  }

  Calls downTo(int levels) {
    return new Calls(tape, top, levels, description, tests);
  }

  Calls where(String what, Predicate<? super Call> condition) {
    Supplier<Predicate<Call>> before = tests;
    return new Calls(tape, top, depth, description + " " + what, () -> before.get().and(condition));
  }

  /** The new test sees every call, also those that the earlier ones refuse. */
  private Calls narrowed(String what, Supplier<Predicate<Call>> test) {
    Supplier<Predicate<Call>> before = tests;
    return new Calls(
        tape, top, depth, description + " " + what, () -> both(before.get(), test.get()));
  }

  @SuppressWarnings("ShortCircuitBoolean")
  private static Predicate<Call> both(Predicate<Call> first, Predicate<Call> second) {
    return call -> first.test(call) & second.test(call);
  }

  private List<Call> first(int most) {
    try (Stream<Call> calls = stream()) {
      return calls.limit(most).collect(Collectors.toList());
    }
  }

  /**
   * It shows the way down to the first few calls or, if there are none, the tree that lacks them.
   */
  private AssertionError failure(long expected) {
    StringBuilder message =
        new StringBuilder(
            "Of the " + description + ", expected " + expected + " but found " + count() + ".\n");
    List<Call> found = first(MOST_QUOTED);
    message.append(
        found.isEmpty()
            ? Command.text(
                tape,
                top == null
                    ? new String[] {"tree", "--rows", "30"}
                    : new String[] {"tree", "--rows", "30", "--call", top})
            : Excerpt.of(tape, top, found));
    return new AssertionError(
        message + "See: " + Command.toType(tape) + (top == null ? "" : " --call " + top));
  }

  /** Remembers the ids on the way down from the outermost matching call that is open. */
  private static final class Under implements Predicate<Call> {
    private final MethodPattern pattern;
    private final Deque<String> path = new ArrayDeque<>();

    Under(MethodPattern pattern) {
      this.pattern = pattern;
    }

    @Override
    public boolean test(Call call) {
      while (!path.isEmpty() && !path.getLast().equals(call.getParentId())) {
        path.removeLast();
      }
      boolean isUnder = !path.isEmpty();
      if (isUnder || pattern.test(call)) {
        path.addLast(call.getId());
      }
      return isUnder;
    }
  }
}
