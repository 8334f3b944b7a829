package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A choice of calls, in the order in which they were entered. */
public final class Calls extends Choice<Call> {
  private static final int MOST_QUOTED = 5;

  Calls(Tape tape, @Nullable String top) {
    this(new Question(Question.Subject.CALLS, tape, top));
  }

  private Calls(Question question) {
    super(question);
  }

  /**
   * The calls of these methods: {@code findById}, {@code Cart.add} or {@code
   * com.acme.**.*Service.get*}. The class may be the one that declares the code, one that inherits
   * it, or a supertype.
   */
  public Calls to(String methods) {
    return narrowed(byMethods("to", methods));
  }

  /**
   * The same for one method, or {@code <init>}. It also serves for a class that has not been used.
   *
   * @throws IllegalArgumentException if the type has no method of that name
   */
  public Calls to(Class<?> type, String method) {
    return narrowed(byMethod("to", type, method));
  }

  /** The calls at any depth under a call of these methods. */
  public Calls under(String methods) {
    return narrowed(byMethods("under", methods));
  }

  /** The same, for a method that is named as in {@link #to(Class, String)}. */
  public Calls under(Class<?> type, String method) {
    return narrowed(byMethod("under", type, method));
  }

  public Calls thatThrew() {
    return narrowed(new Narrowing("that threw", "--threw"));
  }

  /** The calls of the user's own classes. */
  public Calls own() {
    return narrowed(new Narrowing("of own classes", "--own"));
  }

  public Calls where(Predicate<? super Call> condition) {
    return new Calls(meeting(condition));
  }

  /** Waits this long for work that was handed off, in place of ten seconds. */
  public Calls waitingAtMost(Duration patience) {
    return new Calls(question.waiting(Objects.requireNonNull(patience, "patience")));
  }

  /** Does not wait, and answers although work that was handed off may have made more calls. */
  public Calls soFar() {
    return new Calls(question.waiting(null));
  }

  @Override
  public Call single() {
    return super.single();
  }

  /**
   * Checks that a call of each of these began after one of the one before it. Any calls may lie
   * between them. Each is written as for {@link #to(String)}.
   */
  public void assertInOrder(String... methods) {
    JsonObject reached = null;
    for (String method : methods) {
      Calls calls = to(method);
      calls.check("at least 1", 1, Long.MAX_VALUE).requireTimes();
      JsonObject before = reached;
      Optional<JsonObject> next =
          calls.least(Moments.ORDER, row -> before == null || Moments.follows(row, before));
      if (!next.isPresent()) {
        // Calls that were only counted may have had the order.
        Arrays.stream(methods)
            .map(this::to)
            .forEach(it -> it.checkAllListed(new Trust(it.question)));
      }
      if (before != null && !next.isPresent()) {
        JsonObject last = calls.least(Moments.ORDER.reversed(), row -> true).get();
        throw failure(
            ("Of the " + question + ", expected this order: " + String.join(", ", methods) + ".\n")
                + ("Near miss, which came too early: " + item(last) + "\n")
                + ("No call to " + method + " came after " + item(before) + "\n"));
      }
      reached = next.get();
    }
  }

  Calls directly() {
    return narrowed(new Narrowing("", "--depth=1"));
  }

  Calls thatAreTests() {
    return narrowed(new Narrowing("that are tests", "--depth=0", "--tests"));
  }

  @Override
  Call item(JsonObject row) {
    return new Call(question.tape, row);
  }

  /** The way down to the first few calls or, if there are none, the tree that lacks them. */
  @Override
  String evidence(long found) {
    String top = question.top;
    if (found == 0) {
      return top == null
          ? Command.text(question.tape, "tree", "--rows", "30")
          : Command.text(question.tape, "tree", "--rows", "30", "--call", top);
    }
    List<Call> first =
        question.first(MOST_QUOTED).stream().map(this::item).collect(Collectors.toList());
    return Excerpt.of(question.tape, top, first);
  }

  private Calls narrowed(Narrowing narrowing) {
    return new Calls(question.with(narrowing));
  }

  private static Narrowing byMethods(String relation, String methods) {
    Narrowing narrowing = new Narrowing(relation + " " + methods, "--" + relation + "=" + methods);
    narrowing.methods = methods;
    narrowing.wanted = relation.equals("to") ? methods : null;
    return narrowing;
  }

  private static Narrowing byMethod(String relation, Class<?> type, String method) {
    Narrowing narrowing = byMethods(relation, type.getName() + "." + method);
    narrowing.vouched = Members.isRecordable(type, method) ? narrowing.methods : null;
    return narrowing;
  }
}
