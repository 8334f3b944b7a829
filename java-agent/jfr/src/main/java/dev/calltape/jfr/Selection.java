package dev.calltape.jfr;

import java.util.HashMap;
import java.util.Map;

/** Which of the JDK's events go on the tape. The application's are on unless they say otherwise. */
final class Selection {
  private static final String[] WAITS = {
    "JavaMonitorEnter", "JavaMonitorWait", "ThreadPark", "ThreadSleep", "VirtualThreadPinned",
    "SocketRead", "SocketWrite", "FileRead", "FileWrite", "FileForce",
  };

  private static final Map<String, String> SETTINGS = new HashMap<>();

  static {
    for (String wait : WAITS) {
      enable(wait, "threshold", "10 ms");
      enable(wait, "stackTrace", "true");
    }
    enable("GarbageCollection", "threshold", "0 ms");
    enable("GCPhasePause", "threshold", "0 ms");
    enable("CPULoad", "period", "1 s");
    enable("ExecutionSample", "period", "20 ms");
  }

  private Selection() {}

  private static void enable(String event, String setting, String value) {
    SETTINGS.put("jdk." + event + "#enabled", "true");
    SETTINGS.put("jdk." + event + "#" + setting, value);
  }

  static Map<String, String> settings() {
    return new HashMap<>(SETTINGS);
  }

  /**
   * All recordings of a JVM share their chunks. Another may have asked for the environment and the
   * command line, which must stay off the tape.
   */
  static boolean has(String event) {
    return !event.startsWith("jdk.") || SETTINGS.containsKey(event + "#enabled");
  }
}
