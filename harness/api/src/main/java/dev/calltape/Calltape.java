package dev.calltape;

import dev.calltape.probe.Harness;

/**
 * Records blocks of code. If the JVM lacks the agent, the first block has it attached.
 *
 * <pre>{@code
 * Recording checkout = Calltape.record("checkout", () -> shop.checkout(cart));
 * checkout.calls().to("findById").assertCount(1);
 * checkout.sql().assertAtMost(3);
 * }</pre>
 */
public final class Calltape {
  /** Code to record. */
  @FunctionalInterface
  public interface Block {
    void run() throws Throwable;
  }

  private Calltape() {}

  /** Whether the agent is in this JVM already, and able to record. */
  public static boolean isAvailable() {
    return Agent.isLoaded() && Harness.tape() != null;
  }

  /**
   * Records this thread's calls until the result is closed. Within another recording, such as a
   * test's, the block becomes one of its calls.
   *
   * @throws IllegalStateException if the agent cannot be attached, or has stopped
   */
  public static Recording record(String label) {
    requireAgent();
    return Recording.begin(label, Attacher.unwovenCaller());
  }

  /**
   * Records a block. Whatever it throws, checked or not, is recorded and passed on as it is.
   *
   * @throws IllegalStateException if the agent cannot be attached, or has stopped
   */
  public static Recording record(String label, Block block) {
    requireAgent();
    Recording recording = Recording.begin(label, null);
    try {
      block.run();
    } catch (Throwable thrown) {
      recording.end(thrown);
      Calltape.<RuntimeException>passOn(thrown);
    }
    recording.close();
    return recording;
  }

  private static void requireAgent() {
    Attacher.attachIfAbsent();
    if (!isAvailable()) {
      throw Agent.missing();
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void passOn(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
