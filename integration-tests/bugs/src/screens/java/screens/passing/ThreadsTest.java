package screens.passing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  static final class Account {
    private final Phaser bothInside = new Phaser(2);
    private final ReentrantLock lock = new ReentrantLock();
    private int balance = 100;

    void withdraw(int amount) {
      int seen = balance;
      bothInside.arriveAndAwaitAdvance();
      balance = seen - amount;
    }

    void withdrawInBlock(int amount) {
      bothInside.arriveAndAwaitAdvance();
      synchronized (this) {
        balance -= amount;
      }
    }

    void withdrawWithLock(int amount) {
      bothInside.arriveAndAwaitAdvance();
      lock.lock();
      try {
        balance -= amount;
      } finally {
        lock.unlock();
      }
    }

    void withdrawFirst(int amount) {
      bothInside.arriveAndAwaitAdvance();
      balance -= amount;
      bothInside.arriveAndAwaitAdvance();
    }

    void withdrawSecond(int amount) {
      awaitTurn();
      balance -= amount;
    }

    private void awaitTurn() {
      bothInside.arriveAndAwaitAdvance();
      bothInside.arriveAndAwaitAdvance();
    }

    void withdrawInTurn(int amount) {
      CompletableFuture.runAsync(() -> balance -= amount).join();
      balance -= amount;
    }
  }

  static final class Roster {
    private final List<String> names = new ArrayList<>(List.of("a", "b"));
    private final List<String> notes = new ArrayList<>();
    private final Phaser turns = new Phaser(2);

    void greetAll() {
      for (String name : names) {
        assertEquals(1, name.length());
        turns.arriveAndAwaitAdvance();
        turns.arriveAndAwaitAdvance();
      }
    }

    void enrol(String name) {
      turns.arriveAndAwaitAdvance();
      names.add(name);
      CompletableFuture.runAsync(() -> note(name)).join();
      turns.arriveAndAwaitAdvance();
    }

    private void note(String name) {
      notes.add(name);
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // That is its fault.
    void dropAll() {
      for (String name : names) {
        names.add(name);
      }
    }
  }

  /** Returns how many of them threw. */
  private static long together(Runnable... tasks) throws InterruptedException {
    CountDownLatch unharmed = new CountDownLatch(tasks.length);
    List<Thread> threads = new ArrayList<>();
    for (Runnable task : tasks) {
      Thread thread =
          new Thread(
              () -> {
                task.run();
                unharmed.countDown();
              });
      thread.setUncaughtExceptionHandler((ended, exception) -> {});
      thread.start();
      threads.add(thread);
    }
    for (Thread thread : threads) {
      thread.join();
    }
    return unharmed.getCount();
  }

  private final Account account = new Account();
  private final Roster roster = new Roster();

  @Test
  void anUpdateIsLost() throws InterruptedException {
    together(() -> account.withdraw(10), () -> account.withdraw(10));
    assertEquals(90, account.balance);
  }

  @Test
  void guardedUpdatesAreKept() throws InterruptedException {
    together(() -> account.withdrawInBlock(10), () -> account.withdrawInBlock(10));
    together(() -> account.withdrawWithLock(10), () -> account.withdrawWithLock(10));
    account.withdrawInTurn(10);
    together(() -> account.withdrawFirst(10), () -> account.withdrawSecond(10));
    assertEquals(20, account.balance);
  }

  @Test
  void anotherThreadChangesTheList() throws InterruptedException {
    assertEquals(1, together(roster::greetAll, () -> roster.enrol("c")));
  }

  @Test
  void oneThreadChangesItsOwnList() throws InterruptedException {
    assertEquals(1, together(roster::dropAll, () -> new Roster().names.add("c")));
  }
}
