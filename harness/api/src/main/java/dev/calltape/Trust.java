package dev.calltape;

import dev.calltape.probe.Harness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How far a tally can be believed. A tape knows only the methods that ran, so the agent is asked
 * about the others, if the tape is this JVM's.
 */
final class Trust {
  private static final String BY_CLASS =
      " A method that never ran can be named by its class: to(Cart.class, \"add\").";

  private final Question question;
  private final Tally tally;
  private final Set<String> namesOffTape;
  private final List<Gap> gaps;

  /** Those of the gaps whose names can match no call at all. */
  private final List<Gap> vainNames = new ArrayList<>();

  private boolean hasAskedAgent;

  Trust(Question question) {
    this.question = question;
    this.tally = Tally.of(question);
    this.gaps = new ArrayList<>(tally.gaps);
    this.namesOffTape =
        gaps.stream().filter(Trust::isUnknown).map(Gap::getName).collect(Collectors.toSet());
    if (!question.tape.isThisJvms()) {
      judgeNamesByTape();
    } else if (!namesOffTape.isEmpty()) {
      askAgent();
    }
  }

  long count() {
    return tally.count;
  }

  List<Gap> gaps() {
    askAgent();
    List<Gap> all = new ArrayList<>(gaps);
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
      return Optional.of(mayBeRight ? gap + "." + BY_CLASS : sentence(gap));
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

  /** Why there may have been more calls than were counted, if so. */
  Optional<String> doubt() {
    askAgent();
    if (tally.unfollowedWork != null && question.patience != null) {
      return Optional.of(tally.unfollowedWork + ". Use soFar to take the calls as they stand.");
    }
    return gaps.stream()
        .filter(gap -> gap.getKind() == Gap.Kind.LOSS || gap.getName() != null)
        .findFirst()
        .map(Trust::sentence);
  }

  /** A class that a tape does not have may have been left out by an option. */
  private void judgeNamesByTape() {
    boolean isAllWoven = gaps.stream().noneMatch(gap -> gap.getKind() == Gap.Kind.UNWOVEN);
    gaps.removeIf(gap -> isAllWoven && isUnknown(gap) && question.vouched.contains(gap.getName()));
    gaps.stream().filter(Trust::isUnknown).forEach(vainNames::add);
  }

  private void askAgent() {
    if (hasAskedAgent || !question.tape.isThisJvms()) {
      return;
    }
    hasAskedAgent = true;
    gaps.removeIf(gap -> gap.getName() != null && gap.getKind() != Gap.Kind.CUT);
    for (String methods : question.methods) {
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
    if (isUnknown && (!isOffTape || question.vouched.contains(name))) {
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
