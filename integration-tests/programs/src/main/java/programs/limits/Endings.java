package programs.limits;

import java.io.IOException;
import java.lang.reflect.Field;

/**
 * Ends as its argument says, two calls deep, while a daemon thread is recording and a shutdown hook
 * waits.
 */
public final class Endings {
  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(Endings::hook));
    Thread daemon = new Thread(Endings::spin);
    daemon.setDaemon(true);
    daemon.start();
    for (int number = 0; number < 50_000; number++) {
      step(number);
    }
    end(args[0]);
  }

  static void end(String how) throws Exception {
    marker();
    if (how.equals("exit")) {
      System.exit(3);
    } else if (how.equals("halt")) {
      Runtime.getRuntime().halt(4);
    } else if (how.equals("throw")) {
      throw new IOException("nobody catches this");
    } else if (how.equals("crash")) {
      Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      instance
          .getType()
          .getMethod("putAddress", long.class, long.class)
          .invoke(instance.get(null), 8L, 0L);
    } else if (how.equals("hang")) {
      System.out.println("hanging");
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  static void hook() {
    java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
    inHook();
  }

  static void spin() {
    while (true) {
      turn();
      java.util.concurrent.locks.LockSupport.parkNanos(100_000);
    }
  }

  static void step(int number) {}

  static void marker() {}

  static void inHook() {}

  static void turn() {}
}
