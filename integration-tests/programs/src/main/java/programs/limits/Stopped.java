package programs.limits;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** {@code Thread.stop} must stop a thread, wherever in the recorder it strikes. */
public final class Stopped {
  public static void main(String[] args) throws Exception {
    List<Integer> items = Collections.nCopies(10, 1);
    for (int round = 0; round < 10; round++) {
      CountDownLatch running = new CountDownLatch(100);
      Thread runaway =
          new Thread(
              () -> {
                while (true) {
                  pass(items);
                  running.countDown();
                }
              });
      runaway.setDaemon(true);
      runaway.start();
      running.await();
      Thread.class.getMethod("stop").invoke(runaway);
      runaway.join(10_000);
      System.out.println("alive: " + runaway.isAlive());
    }
  }

  static void pass(List<Integer> items) {}
}
