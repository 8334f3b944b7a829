package dev.calltape;

import java.util.concurrent.TimeUnit;

/**
 * Whether the agent's classes are in this JVM. It is asked before any use of them: a class that has
 * once failed to link to them fails for good, also after {@code calltape attach}.
 */
final class Agent {
  private static final long RECHECK_NS = TimeUnit.MILLISECONDS.toNanos(500);

  private static volatile boolean isLoaded;
  private static volatile long missedAtNs = System.nanoTime() - RECHECK_NS;

  private Agent() {}

  static boolean isLoaded() {
    if (!isLoaded) {
      try {
        // The build renames it along with the class.
        Class.forName("dev.calltape.probe.Harness", false, Agent.class.getClassLoader());
        isLoaded = true;
      } catch (ClassNotFoundException | SecurityException absent) {
        missedAtNs = System.nanoTime();
      }
    }
    return isLoaded;
  }

  /** Cheap also without the agent, but it notices an attach up to half a second late. */
  static boolean seemsLoaded() {
    return isLoaded || (System.nanoTime() - missedAtNs >= RECHECK_NS && isLoaded());
  }

  static IllegalStateException missing() {
    return new IllegalStateException(
        "Calltape's agent is not recording in this JVM. Start it with -javaagent:calltape-agent.jar=start=api, or in Gradle apply"
            + " the plugin dev.calltape and set calltape { enabled = true }. If the agent is there, it has said on stderr why it stopped.");
  }
}
