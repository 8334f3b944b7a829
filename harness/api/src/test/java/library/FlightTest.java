package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Calltape;
import dev.calltape.Event;
import dev.calltape.EventType;
import dev.calltape.Recorder;
import dev.calltape.Recording;
import dev.calltape.RecordingSummary;
import dev.calltape.Status;
import dev.calltape.Subscription;
import dev.calltape.Tape;
import dev.calltape.TapeListener;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

// Only a hang takes this long.
@Timeout(240)
class FlightTest {
  private static final class Heard implements TapeListener {
    final BlockingQueue<RecordingSummary> recordings = new LinkedBlockingQueue<>();
    final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    final String prefix;

    Heard(String prefix) {
      this.prefix = prefix;
    }

    @Override
    public void onRecording(RecordingSummary recording) {
      recordings.add(recording);
    }

    @Override
    public void onEvent(Event event) {
      if (event.getName().startsWith(prefix)) {
        events.add(event);
      }
    }
  }

  static int twice(int number) {
    return 2 * number;
  }

  @Test
  void theAgentIsStartedStoppedAndDumpedFromWithin(@TempDir Path directory) {
    Status started = Recorder.start(new Recorder.Start().methods("**.FlightTest.twice").count(2));
    assertThat(started.getState()).isEqualTo(Status.State.RECORDING);
    assertThat(twice(1) + twice(2) + twice(3)).isEqualTo(12);
    assertThat(Recorder.status().getRecordings()).isEqualTo(started.getRecordings() + 2);
    assertThat(Recorder.stopAndUnweave().getState()).isEqualTo(Status.State.UNWOVEN);
    Recorder.start(new Recorder.Start().count(1).duration(Duration.ofHours(1)));
    assertThat(twice(4)).isEqualTo(8);

    Path file = directory.resolve("dump.tape");
    assertThat(Recorder.dump(file).calls().to("twice").toList())
        .extracting(call -> call.argument(0).asInt())
        .containsExactly(1, 2, 4);
    assertThatThrownBy(() -> Recorder.dump(file))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> Recorder.start(new Recorder.Start().methods("a b")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("cannot stand in a pattern");
  }

  @Test
  void eventsAndEndedRecordingsReachAListener() throws InterruptedException {
    EventType miss =
        EventType.named("cache.miss").field("key", String.class).field("password", String.class);
    EventType load = EventType.named("cache.load").field("rows", long.class);
    Heard heard = new Heard("cache.");
    Subscription following = Recorder.tape().follow(heard);
    Recording block =
        Calltape.record(
            "lookup",
            () -> {
              miss.emit("tea", "canary");
              load.threshold(Duration.ofDays(1)).begin().end(1);
              load.begin().end(2);
              Shop.log("done");
            });

    Event first = heard.events.take();
    assertThat(first.field("key").asString()).isEqualTo("tea");
    assertThat(first.getDuration()).isNull();
    assertThat(first.toString()).doesNotContain("canary");
    Event second = heard.events.take();
    assertThat(second.field("rows").asLong()).isEqualTo(2);
    assertThat(second.getDuration()).isNotNull();
    RecordingSummary ended = heard.recordings.take();
    while (!ended.getId().equals(block.getId())) {
      ended = heard.recordings.take();
    }
    ended.calls().to("log").assertCount(1);
    following.close();
  }

  @Test
  void aPeriodicEventComesAgainAndAgain() throws InterruptedException {
    AtomicInteger ticks = new AtomicInteger();
    EventType depth = EventType.named("queue.depth").field("items", int.class);
    Heard heard = new Heard("queue.");
    Tape tape = Recorder.tape();
    long recordings = Recorder.status().getRecordings();
    EventType.named("alone").emit();
    assertThat(Recorder.status().getRecordings()).isEqualTo(recordings);
    Subscription following = tape.follow(heard);
    Subscription ticking =
        depth.every(Duration.ofMillis(20), () -> new Object[] {ticks.incrementAndGet()});
    for (int tick = 1; tick <= 3; tick++) {
      assertThat(heard.events.take().field("items").asInt()).isEqualTo(tick);
    }
    ticking.close();
    following.close();
  }
}
