package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Arrays;
import java.util.stream.Stream;

/** Passes the lines of {@code calltape tail} on to a listener. */
final class Follower implements Subscription {
  private final Tape tape;
  private final TapeListener listener;
  private final Stream<String> lines;
  private volatile boolean isClosed;

  private Follower(Tape tape, TapeListener listener) {
    this.tape = tape;
    this.listener = listener;
    this.lines = Command.lines(tape, Arrays.asList("tail", "--all", "--json"));
  }

  static Subscription start(Tape tape, TapeListener listener) {
    Follower follower = new Follower(tape, listener);
    Background.thread("calltape-follower", follower::run).start();
    return follower;
  }

  private void run() {
    try {
      lines.map(Command::parse).forEach(line -> tell(() -> pass(line)));
      tell(listener::onEnd);
    } catch (RuntimeException failure) {
      tell(() -> listener.onFailure(failure));
    } finally {
      close();
    }
  }

  private void pass(JsonObject line) {
    if ("recording".equals(line.getString("kind"))) {
      listener.onRecording(new RecordingSummary(tape, line));
    } else if ("calltape".equals(line.getString("source"))) {
      listener.onEvent(new Event(line));
    }
  }

  private void tell(Runnable callback) {
    if (!isClosed) {
      Background.runReporting(callback);
    }
  }

  @Override
  public void close() {
    isClosed = true;
    lines.close();
  }
}
