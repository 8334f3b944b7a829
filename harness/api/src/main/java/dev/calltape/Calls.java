package dev.calltape;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A choice of calls, in the order in which they were entered. It holds none: each method that
 * answers reads the tape anew. The methods that narrow it return a new choice.
 *
 * <p>Those that answer first wait for the work that the block or call has handed off. They refuse
 * if it does not end, or if a name fits no method whose calls are recorded: an assertion with an
 * {@link AssertionError}, the others with an {@link IllegalStateException}. An asserted count also
 * fails if the tape lacks calls that it should have taken in.
 */
public final class Calls {
  private static final int MOST_QUOTED = 5;

  private final Question question;
  private final String description;
  private final @Nullable Predicate<Call> condition;

  Calls(Tape tape, @Nullable String top) {
    this(new Question(tape, top), "calls", null);
  }

  private Calls(Question question, String description, @Nullable Predicate<Call> condition) {
    this.question = question;
    this.description = description;
    this.condition = condition;
  }

  /**
   * The calls of these methods: {@code findById}, {@code Cart.add} or {@code
   * com.acme.**.*Service.get*}. The class may be the one that declares the code, one that inherits
   * it, or a supertype.
   */
  public Calls to(String methods) {
    return narrowed("to " + methods, question.withMethods("--to", methods));
  }

  /**
   * The same for one method, or {@code <init>}. It also serves for a class that has not been used.
   *
   * @throws IllegalArgumentException if the type has no method of that name
   */
  public Calls to(Class<?> type, String method) {
    return narrowed("to", type, method);
  }

  /** The calls at any depth under a call of these methods. */
  public Calls under(String methods) {
    return narrowed("under " + methods, question.withMethods("--under", methods));
  }

  /** The same, for a method that is named as in {@link #to(Class, String)}. */
  public Calls under(Class<?> type, String method) {
    return narrowed("under", type, method);
  }

  public Calls thatThrew() {
    return narrowed("that threw", question.with("--threw"));
  }

  /** The calls of the user's own classes. */
  public Calls own() {
    return narrowed("of own classes", question.with("--own"));
  }

  public Calls where(Predicate<? super Call> further) {
    Predicate<Call> both = condition == null ? further::test : condition.and(further);
    return new Calls(question, description + " that meet a condition", both);
  }

  /** Waits this long for work that was handed off, in place of ten seconds. */
  public Calls waitingAtMost(Duration patience) {
    return waiting(Objects.requireNonNull(patience, "patience"));
  }

  /** Does not wait, and answers although work that was handed off may yet add calls. */
  public Calls soFar() {
    return waiting(null);
  }

  /** What an answer about these calls cannot see. */
  public List<Gap> getGaps() {
    return new Trust(question).gaps();
  }

  /** The stream must be closed unless it is used up. */
  public Stream<Call> stream() {
    answerable();
    return read();
  }

  public void forEach(Consumer<? super Call> action) {
    try (Stream<Call> calls = stream()) {
      calls.forEachOrdered(action);
    }
  }

  public long count() {
    return count(answerable());
  }

  public List<Call> toList() {
    answerable();
    return first(Integer.MAX_VALUE);
  }

  /**
   * The one call that the tape has.
   *
   * @throws AssertionError if there is none, or there are more
   */
  public Call single() {
    check(1);
    return first(1).get(0);
  }

  /**
   * Checks how many there are.
   *
   * @throws AssertionError with the part of the tree that shows them, or with what the tape lacks
   */
  public void assertCount(long expected) {
    Optional<String> doubt = check(expected).doubt();
    if (doubt.isPresent()) {
      throw new AssertionError(
          "Of the "
              + description
              + ", found "
              + expected
              + " but there may be more: "
              + doubt.get());
    }
  }

  /** Like {@code assertCount(0)}. */
  public void assertNone() {
    assertCount(0);
  }

  private Trust check(long expected) {
    Trust trust = new Trust(question);
    Optional<String> refusal = trust.refusal();
    if (refusal.isPresent()) {
      throw new AssertionError(uncountable(refusal.get()));
    }
    long count = count(trust);
    if (count != expected) {
      throw failure(
          expected, count, trust.doubt().map(why -> " There may be more: " + why).orElse(""));
    }
    return trust;
  }

  Calls directly() {
    return new Calls(question.with("--depth=1"), description, condition);
  }

  Calls thatAreTests() {
    return narrowed("that are tests", question.with("--depth=0").with("--tests"));
  }

  private Calls narrowed(String what, Question narrower) {
    return new Calls(narrower, description + " " + what, condition);
  }

  private Calls narrowed(String relation, Class<?> type, String method) {
    String name = type.getName() + "." + method;
    Question narrower = question.withMethods("--" + relation, name);
    if (Members.isRecordable(type, method)) {
      narrower.vouched.add(name);
    }
    return narrowed(relation + " " + name, narrower);
  }

  private Calls waiting(@Nullable Duration patience) {
    Question changed = question.copy();
    changed.patience = patience;
    return new Calls(changed, description, condition);
  }

  private Trust answerable() {
    Trust trust = new Trust(question);
    Optional<String> refusal = trust.refusal();
    if (refusal.isPresent()) {
      throw new IllegalStateException(uncountable(refusal.get()));
    }
    return trust;
  }

  private String uncountable(String why) {
    return "The " + description + " cannot be counted: " + why;
  }

  private long count(Trust trust) {
    if (condition == null) {
      return trust.count();
    }
    try (Stream<Call> calls = read()) {
      return calls.count();
    }
  }

  /** The command's last line is its tally. */
  private Stream<Call> read() {
    Stream<Call> calls =
        Command.lines(question.tape, question.arguments())
            .map(Command::parse)
            .filter(json -> json.has("id"))
            .map(json -> new Call(question.tape, json));
    return condition == null ? calls : calls.filter(condition);
  }

  private List<Call> first(int most) {
    try (Stream<Call> calls = read()) {
      return calls.limit(most).collect(Collectors.toList());
    }
  }

  /**
   * It shows the way down to the first few calls or, if there are none, the tree that lacks them.
   */
  private AssertionError failure(long expected, long count, String doubt) {
    Tape tape = question.tape;
    String top = question.top;
    List<Call> found = first(MOST_QUOTED);
    String excerpt =
        found.isEmpty()
            ? Command.text(
                tape,
                top == null
                    ? new String[] {"tree", "--rows", "30"}
                    : new String[] {"tree", "--rows", "30", "--call", top})
            : Excerpt.of(tape, top, found);
    return new AssertionError(
        ("Of the " + description + ", expected " + expected + " but found " + count + ".")
            + (doubt + "\n" + excerpt)
            + ("See: " + Command.toType(tape) + (top == null ? "" : " --call " + top)));
  }
}
