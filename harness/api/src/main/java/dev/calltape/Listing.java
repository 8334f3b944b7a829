package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The answer to {@link Call#lines} or {@link Call#why()}, as the tape had it when it was asked. It
 * does not give a part for the whole unless it is told to.
 */
public final class Listing<T> {
  /** The other kinds take from values, which refuse on their own. */
  private static final Set<Gap.Kind> TAKING_ITEMS =
      EnumSet.of(Gap.Kind.UNREAD, Gap.Kind.LOSS, Gap.Kind.UNFINISHED, Gap.Kind.ROWS);

  private final String subject;
  private final List<T> items;
  private final List<Gap> gaps;
  private final boolean mustBeWhole;

  private Listing(String subject, List<T> items, List<Gap> gaps, boolean mustBeWhole) {
    this.subject = subject;
    this.items = items;
    this.gaps = gaps;
    this.mustBeWhole = mustBeWhole;
  }

  static Listing<Line> ofLines(Tape tape, Call call) {
    Listing<Line> lines = ask("lines of " + call, tape, call, Line::new, "lines");
    long passes = lines.items.stream().mapToLong(Line::getPassesLeftOut).sum();
    if (passes > 0) {
      lines.gaps.add(new Gap(Gap.Kind.LOSS, passes + " of its loops' passes were not kept", null));
    }
    return lines;
  }

  static Listing<Step> ofSteps(Tape tape, Call call, String... flags) {
    return ask("steps back from " + call, tape, call, Step::new, "why", flags);
  }

  private static <T> Listing<T> ask(
      String subject,
      Tape tape,
      Call call,
      Function<JsonObject, T> item,
      String subcommand,
      String... flags) {
    List<String> arguments = new ArrayList<>();
    Collections.addAll(arguments, subcommand, call.getId(), "--json");
    Collections.addAll(arguments, flags);
    List<T> items = new ArrayList<>();
    List<Gap> gaps = new ArrayList<>();
    for (JsonObject row : Command.rowsOrReason(tape, arguments)) {
      if (row.has("gaps")) {
        row.getArray("gaps").forEach(gap -> gaps.add(Gap.of((JsonObject) gap)));
        row.remove("gaps");
      }
      if (!row.isEmpty()) {
        items.add(item.apply(row));
      }
    }
    if (tape.isThisJvms() && call.getOutcome() != Call.Outcome.UNFINISHED) {
      // This JVM's tape is always open, but has all that came before the call's end.
      gaps.removeIf(gap -> gap.getKind() == Gap.Kind.UNFINISHED);
    }
    return new Listing<>(subject, items, gaps, true);
  }

  /**
   * Lines come in the order in which they ran, and steps from the latest to the earliest.
   *
   * @throws IllegalStateException if some may be missing, as those of a long loop are
   */
  public List<T> toList() {
    for (Gap gap : gaps) {
      if (mustBeWhole && TAKING_ITEMS.contains(gap.getKind())) {
        throw new IllegalStateException(
            ("The " + subject + " are not all recorded: " + gap + ".")
                + " Use soFar to take the tape as it stands.");
      }
    }
    return new ArrayList<>(items);
  }

  /** The same, but it gives what the tape has, whatever that lacks. */
  public Listing<T> soFar() {
    return new Listing<>(subject, items, gaps, false);
  }

  /** What this answer cannot see. */
  public List<Gap> getGaps() {
    return new ArrayList<>(gaps);
  }

  @Override
  public String toString() {
    return items.stream().map(String::valueOf).collect(Collectors.joining("\n"));
  }
}
