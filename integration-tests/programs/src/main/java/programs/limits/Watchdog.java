package programs.limits;

/** A thread that has recorded nothing ends the JVM, once the heap has no byte left. */
public final class Watchdog extends Thread {
  private static final Runtime RUNTIME = Runtime.getRuntime();
  static volatile boolean isFull;
  static Object[] chain;

  public static void main(String[] args) throws Exception {
    Class.forName("java.lang.Shutdown");
    Watchdog watchdog = new Watchdog();
    watchdog.start();
    fill(watchdog);
  }

  static void fill(Thread watchdog) throws InterruptedException {
    watchdog.join(1);
    for (int size = 1 << 16; size > 0; size /= 2) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError full) {
        // Smaller ones may still fit.
      }
    }
    isFull = true;
    watchdog.join(60_000);
  }

  @Override
  public void run() {
    RUNTIME.availableProcessors();
    while (!isFull) {
      RUNTIME.availableProcessors();
    }
    RUNTIME.halt(3);
  }
}
