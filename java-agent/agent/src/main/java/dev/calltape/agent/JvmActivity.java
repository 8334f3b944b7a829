package dev.calltape.agent;

/**
 * For {@code jfr=true}: what the native library calls to run the JDK's flight recorder beside it.
 */
final class JvmActivity {
  private JvmActivity() {}

  static void start() {}

  static void flush() {}

  static void stop() {}
}
