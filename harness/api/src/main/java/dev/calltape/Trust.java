package dev.calltape;

import dev.calltape.probe.Harness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a tally can be believed. A tape knows only the methods that ran, so the agent is asked
 * about the others, if the tape is this JVM's.
 */
final class Trust {
  private static final String BY_CLASS =
      " A method that never ran can be named by its class: to(Cart.class, \"add\").";

  private static final String FIELD_BY_CLASS =
      " A field that nothing recorded has touched can be named by its class:"
          + " writes(Cart.class, \"total\").";

  /** The tape has a statement only if the code that implements these is woven. */
  private static final String EXECUTIONS =
      "java.sql.Statement.execute, java.sql.Statement.executeQuery,"
          + " java.sql.Statement.executeUpdate, java.sql.Statement.executeBatch";

  private final Question question;
  private final List<String> vouched;
  private final Tally tally;
  private final Set<String> namesOffTape;
  private final List<Gap> gaps;

  /** Those of the gaps whose names can match no call at all. */
  private final List<Gap> vainNames = new ArrayList<>();

  private boolean hasAskedAgent;

  Trust(Question question) {
    this.question = question;
    this.vouched = question.all(narrowing -> narrowing.vouched);
    this.tally = Tally.of(question);
    this.gaps = new ArrayList<>(tally.gaps);
    this.namesOffTape =
        gaps.stream().filter(Trust::isUnknown).map(Gap::getName).collect(Collectors.toSet());
    if (question.subject == Question.Subject.WRITES) {
      judgeFields();
    } else if (!question.tape.isThisJvms()) {
      judgeNamesByTape();
    } else if (!namesOffTape.isEmpty()) {
      askAgent();
    }
  }

  long count() {
    return tally.count + tally.countedCalls;
  }

  /** Why the budget keeps their number from being known, if so. A condition needs whole calls. */
  Optional<String> countPastBudget() {
    return question.hasCondition()
        ? firstOf(tally.pastBudget, tally.onlyCounted, tally.recordedLate)
        : firstOf(tally.pastBudget);
  }

  /** Why the budget keeps some of them from being listed, if so. */
  Optional<String> rowsPastBudget() {
    return tally.onlyCounted == null ? countPastBudget() : firstOf(tally.onlyCounted);
  }

  private static Optional<String> firstOf(@Nullable String... texts) {
    return Arrays.stream(texts).filter(Objects::nonNull).findFirst().map(text -> text + ".");
  }

  List<Gap> gaps() {
    askAgent();
    List<Gap> all = new ArrayList<>(gaps);
    if (question.tape.isThisJvms() && tally.isTopEnded) {
      // The agent has told what work is open.
      all.removeIf(gap -> gap.getKind() == Gap.Kind.UNFINISHED);
    }
    Stream.of(tally.onlyCounted, tally.recordedLate)
        .filter(Objects::nonNull)
        .forEach(text -> all.add(new Gap(Gap.Kind.LOSS, text, null)));
    if (tally.openWork != null) {
      all.add(new Gap(Gap.Kind.UNFINISHED, tally.openWork, null));
    }
    return all;
  }

  /** Why no answer can be given, if so. */
  Optional<String> refusal() {
    if (!vainNames.isEmpty()) {
      Gap gap = vainNames.get(0);
      boolean mayBeRight = isUnknown(gap) && !gap.getText().endsWith("?");
      String wayOn = question.subject == Question.Subject.WRITES ? FIELD_BY_CLASS : BY_CLASS;
      return Optional.of(mayBeRight ? gap + "." + wayOn : sentence(gap));
    }
    if (tally.openWork == null || question.patience == null) {
      return Optional.empty();
    }
    return Optional.of(
        tally.openWork
            + " after "
            + question.patience.toMillis()
            + " ms. Use waitingAtMost to wait longer, or soFar to take the calls as they stand.");
  }

  void requireTimes() {
    if (!tally.isTimed) {
      throw new AssertionError("With record-timestamps=false, the tape cannot tell an order.");
    }
  }

  /** Why there may have been more than were counted, if so. */
  Optional<String> doubt() {
    if (countPastBudget().isPresent()) {
      return countPastBudget();
    }
    askAgent();
    Optional<String> loss = gaps.stream().filter(this::isLoss).findFirst().map(Trust::sentence);
    if (loss.isPresent() || question.patience == null) {
      return loss;
    }
    Optional<String> unwoven = gaps.stream().filter(this::mayHideOne).findFirst().map(Gap::getText);
    return (tally.unfollowedWork == null ? unwoven : Optional.of(tally.unfollowedWork))
        .map(why -> why + ". Use soFar to take the tape as it stands.");
  }

  private boolean isLoss(Gap gap) {
    return gap.getKind() == Gap.Kind.LOSS
        || gap.getName() != null
        || (gap.getKind() == Gap.Kind.CUT && question.subject != Question.Subject.CALLS);
  }

  /**
   * Code that an option leaves unwoven hides only what lies in it. For calls the names tell, and
   * for this JVM's statements the agent.
   */
  private boolean mayHideOne(Gap gap) {
    boolean isSettled =
        question.subject == Question.Subject.CALLS
            || (question.subject == Question.Subject.STATEMENTS && question.tape.isThisJvms());
    return gap.getKind() == Gap.Kind.UNWOVEN && !isSettled;
  }

  private void judgeFields() {
    hasAskedAgent = true;
    gaps.removeIf(gap -> isUnknown(gap) && vouched.contains(gap.getName()));
    gaps.stream().filter(Trust::isUnknown).forEach(vainNames::add);
    StackTraceElement caller = question.unwovenCaller;
    String written =
        caller == null
            ? null
            : Harness.fieldsWrittenBy(caller.getClassName(), caller.getMethodName());
    if (written != null && Arrays.stream(written.split("\0", 0)).anyMatch(this::mayBeAskedFor)) {
      String text =
          (caller + " was running before the agent came, so its own writes are not recorded;")
              + " give Calltape.record a lambda";
      gaps.add(new Gap(Gap.Kind.LOSS, text, null));
    }
  }

  /** It errs towards yes. */
  private boolean mayBeAskedFor(String field) {
    String asked = String.join(",", question.all(it -> it.wanted)).toLowerCase(Locale.ROOT);
    return !field.isEmpty()
        && (field.equals("*")
            || !asked.matches("[\\w$.]*\\.\\w+")
            || Arrays.stream(field.toLowerCase(Locale.ROOT).split("[.$]", 0))
                .anyMatch(part -> asked.endsWith("." + part)));
  }

  /** A class that a tape does not have may have been left out by an option. */
  private void judgeNamesByTape() {
    boolean isAllWoven = gaps.stream().noneMatch(gap -> gap.getKind() == Gap.Kind.UNWOVEN);
    gaps.removeIf(gap -> isAllWoven && isUnknown(gap) && vouched.contains(gap.getName()));
    gaps.stream().filter(Trust::isUnknown).forEach(vainNames::add);
  }

  private void askAgent() {
    if (hasAskedAgent || !question.tape.isThisJvms()) {
      return;
    }
    hasAskedAgent = true;
    gaps.removeIf(gap -> gap.getName() != null && gap.getKind() != Gap.Kind.CUT);
    boolean isOfSql = question.subject == Question.Subject.STATEMENTS;
    for (String methods : isOfSql ? Arrays.asList(EXECUTIONS) : question.all(it -> it.methods)) {
      String doubts = Harness.doubtsAbout(methods);
      if (doubts == null) {
        throw Agent.missing();
      }
      Iterator<String> words = Arrays.asList(doubts.split("\0", -1)).iterator();
      for (String doubt = words.next(); words.hasNext(); doubt = words.next()) {
        take(doubt, words.next(), words.next());
      }
    }
  }

  private void take(String doubt, String name, String text) {
    boolean isUnknown = doubt.equals("Unknown");
    boolean isOffTape = namesOffTape.contains(name);
    // Its class may have been unloaded, or woven ahead of time.
    if (isUnknown && (!isOffTape || vouched.contains(name))) {
      return;
    }
    Gap gap = new Gap(isUnknown ? Gap.Kind.UNKNOWN_NAME : Gap.Kind.UNWOVEN, text, name);
    gaps.add(gap);
    if (isOffTape && !doubt.equals("PartlyUnwoven")) {
      vainNames.add(gap);
    }
  }

  private static String sentence(Gap gap) {
    return gap.getText().endsWith("?") ? gap.getText() : gap + ".";
  }

  private static boolean isUnknown(Gap gap) {
    return gap.getKind() == Gap.Kind.UNKNOWN_NAME;
  }
}
