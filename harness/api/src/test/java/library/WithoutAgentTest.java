package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.EventType;
import dev.calltape.Recorder;
import dev.calltape.Tape;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;

class WithoutAgentTest {
  @Test
  void aJvmThatRefusesTheAgentIsToldTheFlagToAdd() {
    assertThat(Calltape.isAvailable()).isFalse();
    assertThatThrownBy(() -> Calltape.record("block"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("-XX:+EnableDynamicAgentLoading")
        .hasMessageContaining("-javaagent:");
  }

  @Test
  void controlsSayHowToAddTheAgentAndEventsAreOnlyChecked() {
    assertThatThrownBy(Recorder::status).hasMessageContaining("-javaagent:");
    EventType sale = EventType.named("sale").field("cents", long.class);
    sale.emit(250);
    assertThatThrownBy(() -> sale.emit("250"))
        .hasMessage("sale's field cents takes long, not java.lang.String");
    assertThatThrownBy(() -> sale.emit((Object) null)).hasMessageEndingWith("not null");
    assertThatThrownBy(() -> sale.begin().end()).hasMessageContaining("but got 0 values");
    assertThatThrownBy(() -> sale.field("cents", int.class)).hasMessageContaining("already");
  }

  @Test
  void readingStillWorks() {
    Tape tape = Tape.open(Paths.get(System.getProperty("fixture")));
    assertThat(tape.calls().count()).isEqualTo(11);
    assertThat(tape.calls().to("Sample.add").single().getResult().field("items").asInt())
        .isEqualTo(1);
    assertThat(tape.getProblems())
        .containsExactly("max-depth=3 was reached; deeper calls are left out");
  }

  @Test
  void anAssertionDoesNotPassOnWhatATapeLacks() {
    Calls calls = Tape.open(Paths.get(System.getProperty("fixture"))).calls();
    assertThatThrownBy(() -> calls.to("Sample.add").assertCount(1))
        .hasMessageContaining("found 1 but there may be more")
        .hasMessageContaining("max-depth");
    assertThatThrownBy(calls.to("Sample.ad")::count).hasMessageEndingWith("Sample.add?");
    assertThat(calls.to(Shop.class, "log").count()).isZero();
    assertThatThrownBy(calls.to(Thread.class, "sleep")::count).hasMessageContaining("no recorded");
  }

  @Test
  void whatIsNoTapeIsRefusedWithTheReason() {
    assertThatThrownBy(() -> Tape.open(Paths.get("build.gradle")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("it is not a tape");
  }
}
