package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Call;
import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Gap;
import dev.calltape.Recording;
import org.junit.jupiter.api.Test;

/** It runs with {@code budget=2}. */
class BudgetTest {
  private static Recording checkout(int... ids) {
    return Calltape.record("checkout", () -> Shop.checkout(ids));
  }

  @Test
  void countedCallsAreInCountsAndTheirAssertions() {
    Calls calls = checkout(1, 2, 3, 4, 5).calls();
    Calls finds = calls.to("Shop.findById");
    assertThat(finds.count()).isEqualTo(5);
    finds.under("Shop.checkout").assertCount(5);
    finds.thatThrew().assertNone();
    assertThatThrownBy(() -> finds.assertAtMost(2)).hasMessageContaining("but found 5");
    assertThat(finds.getGaps()).extracting(Gap::getKind).contains(Gap.Kind.LOSS);
    assertThat(calls.to("Shop.checkout").toList()).hasSize(1);
  }

  @Test
  void whatNeedsCountedCallsOneByOneIsRefused() {
    Calls calls = checkout(1, 2, -1, 4, 5).calls();
    Calls finds = calls.to("Shop.findById");
    assertThatThrownBy(finds::toList)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("2 calls only counted");
    assertThat(finds.soFar().toList()).hasSize(3);
    Calls ofFive = finds.where(call -> call.toString().contains("(5)"));
    assertThatThrownBy(ofFive::assertNone).hasMessageContaining("budget=none");
    assertThatThrownBy(ofFive::count).hasMessageContaining("budget=none");
    assertThatThrownBy(() -> finds.assertBefore(calls.to("Shop.log")))
        .hasMessageContaining("budget=none");
    assertThatThrownBy(() -> calls.assertInOrder("Shop.log", "Shop.findById"))
        .hasMessageContaining("budget=none");
    assertThatThrownBy(calls.to("Item.<init>").under("Shop.findById")::count)
        .hasMessageContaining("cannot check");
  }

  @Test
  void aLateCallHasItsOutcomeButNoArguments() {
    Calls finds = checkout(1, 2, -1).calls().to("Shop.findById");
    Call late = finds.thatThrew().single();
    assertThat(late.isLate()).isTrue();
    assertThat(late.getException().getMessage()).isEqualTo("no item -1");
    assertThatThrownBy(() -> late.argument(0)).hasMessageContaining("budget=none");
    assertThatThrownBy(late::lines).hasMessageContaining("budget=none");
    assertThatThrownBy(finds.where(call -> call.toString().contains("(-1)"))::assertNone)
        .hasMessageContaining("1 call recorded late");
  }

  @Test
  void countedWritesAreNotTakenForNone() {
    assertThatThrownBy(checkout(1, 2, 3).writes("Item.id")::count)
        .hasMessageContaining("1 write only counted");
  }
}
