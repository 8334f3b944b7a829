package dev.calltape;

import dev.calltape.probe.Harness;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A tape, which may still be being written. Reading needs no agent, and takes little memory
 * whatever the tape's size.
 */
public final class Tape {
  private final Path path;

  Tape(Path path) {
    this.path = path;
  }

  /**
   * Opens a tape and checks that it can be read.
   *
   * @throws java.io.UncheckedIOException with the reason if it cannot
   */
  public static Tape open(Path path) {
    Tape tape = new Tape(path.toAbsolutePath());
    Command.text(tape, "info");
    return tape;
  }

  public Path getPath() {
    return path;
  }

  /** Every call of every recording. */
  public Calls calls() {
    return new Calls(this, null);
  }

  /** The SQL of every recording. */
  public Statements sql() {
    return new Statements(this, null);
  }

  /** The writes of every recording. See {@link Recording#writes(String)}. */
  public Writes writes(String field) {
    return Writes.to(field, this, null);
  }

  /**
   * The calls that stand for tests. Each has a {@linkplain Call#getLabel label}, and its
   * {@linkplain Call#calls calls}.
   */
  public Calls tests() {
    return calls().thatAreTests();
  }

  /**
   * Tells the listener of each ended recording and each event: first those that the tape has, and
   * then each new one as the JVM writes it.
   */
  public Subscription follow(TapeListener listener) {
    return Follower.start(this, listener);
  }

  /**
   * Damage, and whatever the agent left out. {@link Calls#getGaps} has what bears on one answer.
   */
  public List<String> getProblems() {
    return Command.parse(Command.text(this, "info", "--json")).getArray("problems").stream()
        .map(String::valueOf)
        .collect(Collectors.toList());
  }

  boolean isThisJvms() {
    String own = Agent.isLoaded() ? Harness.tape() : null;
    return own != null && Paths.get(own).normalize().equals(path.normalize());
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
