package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Call;
import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Recording;
import dev.calltape.Value;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class RecordingTest {
  private static Calls checkout(int... ids) {
    try (Recording recording = Calltape.record("checkout")) {
      Shop.log(Shop.checkout(ids));
      return recording.calls();
    }
  }

  private static Value recorded(Object value) {
    return Calltape.record("value", () -> Shop.log(value))
        .calls()
        .to("log")
        .single()
        .argument("anything");
  }

  @Test
  void callsAreChosenByMethodPlaceAndOutcome() {
    Calls calls = checkout(1, -1, 2);
    calls.to("findById").assertCount(3);
    calls.to("library.*.*, -**.Shop.log").assertCount(4);
    calls.to("**.Shop.Item.<init>").assertCount(2);
    assertThat(calls.to("Shop#log(Object)").under("checkout").single().argument(0).asString())
        .isEqualTo("no item -1");
    Value exception = calls.under("checkout").thatThrew().single().getException();
    assertThat(exception.getCause().getType()).isEqualTo("java.io.IOException");
    Call checkout = calls.to("checkout").single();
    assertThat(checkout.getResult().asInt()).isEqualTo(3);
    assertThat(checkout.callees().toList())
        .extracting(Call::getMethodName)
        .containsExactly("findById", "findById", "log", "findById");
  }

  @Test
  void aFailedAssertionShowsThePartOfTheTree() {
    assertThatThrownBy(() -> checkout(1, -1).under("checkout").thatThrew().assertNone())
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("Of the calls under checkout that threw, expected 0 but found 1.")
        .hasMessageFindingMatch(
            "\n {4}\\S+ Shop.checkout\\(.*\n> {5}\\S+ Shop.findById\\(-1\\) threw IllegalArgumentException");
    assertThatThrownBy(() -> checkout().to("findById").single())
        .hasMessageContaining("found 0")
        .hasMessageContaining("See: calltape tree ")
        .hasMessageContaining("Shop.checkout(");
  }

  @Test
  void valuesComeBackTyped() {
    assertThat(recorded(Long.MIN_VALUE).asLong()).isEqualTo(Long.MIN_VALUE);
    assertThat(recorded(0.1f).asDouble()).isEqualTo((double) 0.1f);
    assertThat(recorded(Double.NaN).asDouble()).isNaN();
    assertThat(recorded(true).asBoolean()).isTrue();
    for (char character : "a'\"\\\n".toCharArray()) {
      assertThat(recorded(character).asChar()).isEqualTo(character);
    }
    assertThat(recorded("\"é\" \\ \0 \n 😀").asString()).isEqualTo("\"é\" \\ \0 \n 😀");
    assertThat(recorded(Shop.Size.LARGE).asEnum(Shop.Size.class)).isEqualTo(Shop.Size.LARGE);
    assertThat(recorded(Arrays.asList(new Shop.Item(7), null)).getItems())
        .satisfiesExactly(
            item -> assertThat(item.field("id").asInt()).isEqualTo(7),
            item -> assertThat(item.isNull()).isTrue());
    assertThat(recorded(Collections.singletonMap("a", 1)).getEntries().get(0).getValue().asInt())
        .isEqualTo(1);
    assertThat(recorded(new int[99]).getSize()).isEqualTo(99);
  }

  @Test
  void aValueIsNeverPassedOffAsWhatItIsNot() {
    assertThatThrownBy(recorded("7")::asInt)
        .hasMessage("\"7\" (java.lang.String) is not a whole number");
    assertThatThrownBy(recorded(new String(new char[300]))::asString)
        .hasMessageContaining("max-string-length");
  }

  @Test
  void aBlockOutlivesACatchAndMayHoldAnother() {
    try (Recording outer = Calltape.record("outer")) {
      try {
        Shop.findById(-1);
      } catch (IllegalArgumentException expected) {
        Shop.log("caught");
      }
      Calls inner = checkout(1);
      Shop.log("after");
      inner.to("log").assertCount(1);
      outer.calls().to("log").assertCount(3);
      assertThat(outer.calls().where(call -> call.getLabel() != null).single().getLabel())
          .isEqualTo("checkout");
    }
  }

  @Test
  void whatABlockThrowsIsRecordedAndPassedOn() {
    try (Recording outer = Calltape.record("outer")) {
      IOException thrown = new IOException("full");
      assertThatThrownBy(
              () ->
                  Calltape.record(
                      "failing",
                      () -> {
                        throw thrown;
                      }))
          .isSameAs(thrown);
      assertThat(
              outer
                  .calls()
                  .where(call -> "failing".equals(call.getLabel()))
                  .single()
                  .getException()
                  .getMessage())
          .isEqualTo("full");
    }
  }

  @Test
  void aBlockIsClosedByItsOwnThread() {
    try (Recording recording = Calltape.record("mine")) {
      assertThatThrownBy(java.util.concurrent.CompletableFuture.runAsync(recording::close)::join)
          .hasMessageContaining("must be closed on the thread that began it");
    }
  }
}
