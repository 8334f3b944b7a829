package programs.calls;

import java.lang.reflect.Method;

/**
 * Calls a start method at each depth near the end of a stack, and prints how many recordings stay
 * open.
 */
public final class StartsOnFullStack {
  private StartsOnFullStack() {}

  public static void main(String[] args) throws Exception {
    Method open = Class.forName("java.lang.CalltapeRecordingCount").getDeclaredMethod("openCount");
    open.setAccessible(true);
    start();
    for (int round = 0; round < 3; round++) {
      Thread thread = new Thread(null, StartsOnFullStack::overflow, "deep", 256 << 10);
      thread.start();
      thread.join();
    }
    System.out.println("open: " + open.invoke(null));
  }

  private static void overflow() {
    descend();
    start();
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void descend() {
    try {
      descend();
    } catch (StackOverflowError full) {
      start();
    }
  }

  static void start() {}
}
