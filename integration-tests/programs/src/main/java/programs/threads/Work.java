package programs.threads;

import java.util.concurrent.CountDownLatch;

/**
 * Nested calls that each take their thread's number, so that a tree shows whether it mixes threads.
 */
public final class Work {
  private Work() {}

  static final class Owner {
    final int number;

    Owner(int number) {
      this.number = number;
    }
  }

  static int outer(int number, Runnable pause) {
    return inner(number, new Owner(number), pause) + inner(number, new Owner(number), pause);
  }

  static int inner(int number, Owner owner, Runnable pause) {
    pause.run();
    return number;
  }

  static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
