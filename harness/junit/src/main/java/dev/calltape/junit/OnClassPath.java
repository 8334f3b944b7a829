package dev.calltape.junit;

/**
 * Lets this jar be named with {@code -javaagent}, which appends it to the class path of any JVM,
 * also of one that is started with {@code -jar}.
 */
public final class OnClassPath {
  private OnClassPath() {}

  public static void premain(String ignored) {}
}
