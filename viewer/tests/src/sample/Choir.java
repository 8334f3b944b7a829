package sample;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Thirty threads that all hold a note at once. It prints for how many milliseconds they sang. */
public final class Choir {
  private static final int VOICES = 30;

  public static void main(String[] args) throws Exception {
    long start = System.nanoTime();
    perform();
    System.out.println((System.nanoTime() - start) / 1_000_000);
  }

  static void perform() throws InterruptedException {
    CountDownLatch ready = new CountDownLatch(VOICES);
    List<Thread> voices = new ArrayList<>();
    for (int number = 1; number <= VOICES; number++) {
      Thread voice = new Thread(() -> sing(ready), "voice-" + number);
      voices.add(voice);
      voice.start();
    }
    for (Thread voice : voices) {
      voice.join();
    }
  }

  static void sing(CountDownLatch ready) {
    try {
      ready.countDown();
      ready.await();
      hold();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void hold() throws InterruptedException {
    Thread.sleep(500);
  }
}
