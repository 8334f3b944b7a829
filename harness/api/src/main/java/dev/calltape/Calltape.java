package dev.calltape;

import dev.calltape.probe.Harness;

/**
 * Records blocks of code. The JVM needs the agent: {@code -javaagent:calltape-agent.jar=start=api},
 * or the Gradle plugin.
 *
 * <pre>{@code
 * Recording checkout = Calltape.record("checkout", () -> shop.checkout(cart));
 * checkout.calls().to("findById").assertCount(1);
 * checkout.calls().thatThrew().assertNone();
 * }</pre>
 */
public final class Calltape {
  /** Code to record. */
  @FunctionalInterface
  public interface Block {
    void run() throws Throwable;
  }

  private Calltape() {}

  /** Whether the agent is in this JVM and able to record. */
  public static boolean isAvailable() {
    return Agent.isLoaded() && Harness.tape() != null;
  }

  /**
   * Records this thread's calls until the result is closed. Within another recording, such as a
   * test's, the block becomes one of its calls.
   *
   * @throws IllegalStateException if the agent is not {@linkplain #isAvailable available}
   */
  public static Recording record(String label) {
    if (!isAvailable()) {
      throw Agent.missing();
    }
    return Recording.begin(label);
  }

  /**
   * Records a block. Whatever it throws, checked or not, is recorded and passed on as it is.
   *
   * @throws IllegalStateException if the agent is not {@linkplain #isAvailable available}
   */
  public static Recording record(String label, Block block) {
    Recording recording = record(label);
    try {
      block.run();
    } catch (Throwable thrown) {
      recording.end(thrown);
      Calltape.<RuntimeException>passOn(thrown);
    }
    recording.close();
    return recording;
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void passOn(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
