package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A choice of {@link Calls}, {@link Statements} or {@link Writes}. It holds none: each method that
 * answers reads the tape anew. The methods that narrow it return a new choice.
 *
 * <p>Those that answer first wait for the work that the block or call has handed off. They refuse
 * if it does not end, or if a name fits nothing that is recorded: an assertion with an {@link
 * AssertionError}, the others with an {@link IllegalStateException}. An assertion also fails if
 * what the tape lacks could have made it fail.
 *
 * <p>Calls that the option {@code budget} has only counted are in {@link #count} and in the
 * assertions of counts. What would need them one by one is refused.
 */
public abstract class Choice<T> {
  final Question question;

  Choice(Question question) {
    this.question = question;
  }

  abstract T item(JsonObject row);

  /** The lines that show a failed assertion what was found, or where nothing was. */
  abstract String evidence(long found);

  /** What an answer about this choice cannot see. */
  public List<Gap> getGaps() {
    return new Trust(question).gaps();
  }

  /** The stream must be closed unless it is used up. */
  public Stream<T> stream() {
    answerable(Trust::rowsPastBudget);
    return question.rows().map(this::item);
  }

  public void forEach(Consumer<? super T> action) {
    try (Stream<T> all = stream()) {
      all.forEachOrdered(action);
    }
  }

  public long count() {
    return count(answerable(Trust::countPastBudget));
  }

  public List<T> toList() {
    try (Stream<T> all = stream()) {
      return all.collect(Collectors.toList());
    }
  }

  /**
   * The one that the tape has.
   *
   * @throws AssertionError if there is none, or there are more
   */
  public T single() {
    checkAllListed(check("1", 1, 1));
    return item(question.first(1).get(0));
  }

  /**
   * Checks how many there are.
   *
   * @throws AssertionError with the nearest miss and what was found, or with what the tape lacks
   */
  public void assertCount(long expected) {
    checkNoMore(check(String.valueOf(expected), expected, expected));
  }

  /** Like {@code assertCount(0)}. */
  public void assertNone() {
    assertCount(0);
  }

  public void assertAtMost(long most) {
    checkNoMore(check("at most " + most, 0, most));
  }

  public void assertAtLeast(long least) {
    check("at least " + least, least, Long.MAX_VALUE);
  }

  /**
   * Checks that there are some of both choices, and that all of these began before the first of the
   * later ones did.
   *
   * @throws IllegalArgumentException if the two are of different tapes
   */
  public void assertBefore(Choice<?> later) {
    if (!question.tape.getPath().equals(later.question.tape.getPath())) {
      throw new IllegalArgumentException("only choices of one tape have an order");
    }
    Trust ofThese = check("at least 1", 1, Long.MAX_VALUE);
    Trust ofLater = later.check("at least 1", 1, Long.MAX_VALUE);
    ofThese.requireTimes();
    checkAllListed(ofThese);
    later.checkAllListed(ofLater);
    JsonObject last = least(Moments.ORDER.reversed(), row -> true).get();
    JsonObject first = later.least(Moments.ORDER, row -> true).get();
    if (Moments.ORDER.compare(last, first) >= 0) {
      throw failure(
          ("Expected the " + question + " before the " + later.question + ".\n")
              + ("First came " + later.item(first) + "\nand then " + item(last) + "\n"));
    }
    Optional<JsonObject> unsure = later.least(Moments.ORDER, row -> !Moments.follows(row, last));
    if (unsure.isPresent()) {
      throw failure(
          (later.item(unsure.get()) + " was past the budget, and may have begun before ")
              + (item(last) + "; budget=none records all.\n"));
    }
    checkNoMore(ofThese);
    later.checkNoMore(ofLater);
  }

  Optional<JsonObject> least(Comparator<JsonObject> order, Predicate<JsonObject> isWanted) {
    try (Stream<JsonObject> rows = question.rows()) {
      return rows.filter(isWanted).min(order);
    }
  }

  Question meeting(Predicate<? super T> condition) {
    return question.with(
        Narrowing.where("that meet a condition", row -> condition.test(item(row))));
  }

  Trust check(String expected, long least, long most) {
    Trust trust = new Trust(question);
    Optional<String> refusal = trust.refusal();
    if (refusal.isPresent()) {
      throw new AssertionError(uncountable(refusal.get()));
    }
    long count = count(trust);
    if (count < least || count > most) {
      throw failure(
          ("Of the " + question + ", expected " + expected + " but found " + count + ".")
              + (trust.doubt().map(why -> " There may be more: " + why).orElse("") + "\n")
              + (count < least ? NearMiss.of(question, count, row -> item(row).toString()) : "")
              + evidence(count));
    }
    return trust;
  }

  AssertionError failure(String lines) {
    String call = question.top == null ? "" : " --call " + question.top;
    return new AssertionError(lines + "See: " + Command.toType(question) + call);
  }

  private void checkNoMore(Trust trust) {
    Optional<String> doubt = trust.doubt();
    if (doubt.isPresent()) {
      throw new AssertionError(
          ("Of the " + question + ", found " + count(trust))
              + (" but there may be more: " + doubt.get()));
    }
  }

  void checkAllListed(Trust trust) {
    Optional<String> why = trust.rowsPastBudget();
    if (why.isPresent()) {
      throw new AssertionError(notWhole(why.get()));
    }
  }

  private Trust answerable(Function<Trust, Optional<String>> pastBudget) {
    Trust trust = new Trust(question);
    Optional<String> refusal = trust.refusal();
    if (refusal.isPresent()) {
      throw new IllegalStateException(uncountable(refusal.get()));
    }
    Optional<String> why = pastBudget.apply(trust);
    if (why.isPresent() && question.patience != null) {
      throw new IllegalStateException(
          notWhole(why.get()) + " Use soFar to take the tape as it stands.");
    }
    return trust;
  }

  private String notWhole(String why) {
    return "The " + question + " are not all recorded in full: " + why;
  }

  private String uncountable(String why) {
    return "The " + question + " cannot be counted: " + why;
  }

  private long count(Trust trust) {
    if (!question.hasCondition()) {
      return trust.count();
    }
    try (Stream<JsonObject> rows = question.rows()) {
      return rows.count();
    }
  }
}
