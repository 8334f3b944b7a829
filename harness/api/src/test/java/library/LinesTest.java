package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Call;
import dev.calltape.Callee;
import dev.calltape.Calltape;
import dev.calltape.Gap;
import dev.calltape.Line;
import dev.calltape.Listing;
import dev.calltape.Step;
import dev.calltape.Tape;
import java.nio.file.Paths;
import java.util.List;
import org.junit.jupiter.api.Test;

/** It runs with the agent, and with the one that the library attaches. */
class LinesTest {
  /** Its lines tell their own numbers. */
  static final class Marked {
    final int[] starts = new int[1];
    int rate;
    int lineAfterWrite;

    static int here() {
      return new Throwable().getStackTrace()[1].getLineNumber();
    }

    int choose(boolean isFirst) {
      starts[0] = here();
      if (isFirst) {
        int first = here();
        return first;
      }
      return starts[0];
    }

    int sum(int count) {
      int sum = 0;
      for (int index = 0; index < count; index++) {
        sum += index;
      }
      return sum;
    }

    void setRate(int percent) {
      rate = percent;
      lineAfterWrite = here();
    }

    int charge() {
      int applied = rate;
      return applied;
    }

    void nothing() {}
  }

  private final Marked marked = new Marked();

  private static Call record(String method, Runnable block) {
    return Calltape.record(method, block::run).calls().to("Marked." + method).single();
  }

  @Test
  void linesHaveTheirNumbersStoresAndCalls() {
    Call call = record("choose", () -> marked.choose(true));
    int start = marked.choose(false);
    int first = marked.choose(true);
    List<Line> lines = call.lines().toList();
    assertThat(lines)
        .extracting(Line::getNumber)
        .containsExactly(start, start + 1, first, first + 1);
    assertThat(lines.get(0).getElements()).hasToString("{starts[0]=" + start + "}");
    assertThat(lines).extracting(Line::getWentTo).containsExactly(null, first, null, null);
    assertThat(lines)
        .extracting(Line::getOutcome)
        .containsExactly(null, null, null, Call.Outcome.RETURNED);
    assertThat(lines.get(2).stored("first").asInt()).isEqualTo(first);
    assertThatThrownBy(() -> lines.get(2).stored("absent"))
        .hasMessageContaining("first = " + first);
    Callee here = lines.get(2).getCalls().get(0);
    assertThat(here.getId()).isEqualTo(call.callees().toList().get(1).getId());
    assertThat(here).hasToString(here.getId() + " LinesTest$Marked.here → " + first);
  }

  @Test
  void aLoopThatWasCutIsNotGivenForTheWhole() {
    List<Line> few = record("sum", () -> marked.sum(2)).lines().toList();
    assertThat(few)
        .filteredOn(line -> line.getStores().containsKey("sum"))
        .extracting(line -> line.getIterations().toString())
        .containsExactly("[]", "[1]", "[2]");

    Listing<Line> many = record("sum", () -> marked.sum(1000)).lines();
    assertThatThrownBy(many::toList)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("soFar");
    assertThat(many.getGaps()).extracting(Gap::getKind).contains(Gap.Kind.LOSS);
    assertThat(many.soFar().toList())
        .filteredOn(line -> line.getPassesLeftOut() > 0)
        .extracting(line -> line.stored("sum").asInt())
        .containsExactly(marked.sum(1000));
  }

  @Test
  void aCallWithoutLinesSaysWhy() {
    Call old = Tape.open(Paths.get(System.getProperty("fixture"))).calls().soFar().toList().get(0);
    assertThatThrownBy(old::lines)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageStartingWith(old.getId() + " has no lines: ");
  }

  @Test
  void whyFollowsAResultOrANameToWhereItWasMade() {
    Call call =
        record(
            "charge",
            () -> {
              marked.setRate(7);
              marked.charge();
            });
    List<Step> steps = call.why().toList();
    assertThat(steps.get(0).getKind()).isEqualTo(Step.Kind.RETURNED);
    assertThat(steps.get(0).getCallId()).isEqualTo(call.getId());
    assertThat(steps.get(0).getValue()).hasToString("7");
    assertThat(steps).noneMatch(Step::isGuess);
    assertThat(call.why("applied").toList())
        .filteredOn(step -> step.getKind() == Step.Kind.WRITTEN)
        .extracting(Step::getLine)
        .containsExactly(marked.lineAfterWrite - 1);
  }

  @Test
  void whyRefusesWhatHasNoValue() {
    Call call = record("nothing", () -> marked.nothing());
    assertThatThrownBy(call::why)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("returns nothing");
    assertThatThrownBy(() -> call.why("--absent"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("no argument, local or field --absent");
  }
}
