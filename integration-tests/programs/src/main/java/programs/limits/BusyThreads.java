package programs.limits;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;

/** Takes how many threads run at once, and how often each calls {@link #step}. */
public final class BusyThreads {
  public static void main(String[] args) throws InterruptedException {
    int count = Integer.parseInt(args[0]);
    int steps = Integer.parseInt(args[1]);
    Phaser together = new Phaser(count);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(
          new Thread(
              () -> {
                for (int step = 0; step < steps; step++) {
                  step(step);
                }
                together.arriveAndAwaitAdvance();
              }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  static int step(int number) {
    return number + 1;
  }
}
