package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Calltape;
import dev.calltape.Tape;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;

class WithoutAgentTest {
  @Test
  void recordingSaysHowToAddTheAgent() {
    assertThat(Calltape.isAvailable()).isFalse();
    assertThatThrownBy(() -> Calltape.record("block"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("-javaagent:");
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
  void whatIsNoTapeIsRefusedWithTheReason() {
    assertThatThrownBy(() -> Tape.open(Paths.get("build.gradle")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("it is not a tape");
  }
}
