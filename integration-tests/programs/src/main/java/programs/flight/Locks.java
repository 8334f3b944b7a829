package programs.flight;

import java.util.concurrent.CountDownLatch;

/** Main waits 300 ms for a monitor that the thread "auditor" has. */
public final class Locks {
  static final class Ledger {}

  private static final Ledger LEDGER = new Ledger();
  private static final CountDownLatch HELD = new CountDownLatch(1);
  private static int bookings;

  static void audit(Thread waiter) {
    synchronized (LEDGER) {
      HELD.countDown();
      while (waiter.getState() != Thread.State.BLOCKED) {
        pause(5);
      }
      pause(300);
    }
  }

  static void pause(int ms) {
    try {
      Thread.sleep(ms);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void book() {
    synchronized (LEDGER) {
      bookings++;
    }
  }

  static void sell() {
    book();
  }

  public static void main(String[] args) throws InterruptedException {
    Thread main = Thread.currentThread();
    new Thread(() -> audit(main), "auditor").start();
    HELD.await();
    sell();
    System.out.println(bookings);
  }
}
