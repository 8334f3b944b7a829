package programs.threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * 3,000 short threads, in waves of 300 that are all inside a recording at once: more than there are
 * rings.
 */
public final class PlatformThreads {
  public static void main(String[] args) throws InterruptedException {
    for (int wave = 0; wave < 10; wave++) {
      CountDownLatch inside = new CountDownLatch(300);
      Runnable pause =
          () -> {
            inside.countDown();
            Work.await(inside);
          };
      List<Thread> threads = new ArrayList<>();
      for (int index = 0; index < 300; index++) {
        int number = wave * 300 + index;
        threads.add(new Thread(() -> Work.outer(number, pause)));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }
}
