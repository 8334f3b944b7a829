package programs.values;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Writes through field updaters. After each write it prints what the field holds. */
public final class Updaters {
  static class Cell {
    volatile int count;
    volatile long total;
    volatile String state;
    volatile String password;
  }

  static final class Heir extends Cell {
    volatile int spare;
  }

  static final AtomicIntegerFieldUpdater<Cell> COUNT =
      AtomicIntegerFieldUpdater.newUpdater(Cell.class, "count");
  static final AtomicLongFieldUpdater<Cell> TOTAL =
      AtomicLongFieldUpdater.newUpdater(Cell.class, "total");
  static final AtomicReferenceFieldUpdater<Cell, String> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "state");
  static final AtomicIntegerFieldUpdater<Cell> ABSENT = null;

  public static void main(String[] args) throws InterruptedException {
    run(new Heir());
    race(new Cell());
  }

  static void run(Cell cell) {
    each(
        () -> System.out.println("count = " + cell.count),
        () -> COUNT.set(cell, Integer.MAX_VALUE),
        () -> COUNT.getAndIncrement(cell),
        () -> COUNT.lazySet(cell, -2),
        () -> COUNT.getAndDecrement(cell),
        () -> COUNT.getAndAdd(cell, 10),
        () -> COUNT.incrementAndGet(cell),
        () -> COUNT.addAndGet(cell, 5),
        () -> COUNT.getAndSet(cell, 20),
        () -> COUNT.compareAndSet(cell, 20, 21),
        () -> COUNT.getAndUpdate(cell, old -> old * 2),
        () -> COUNT.accumulateAndGet(cell, 3, (old, more) -> old * more));
    each(
        () -> System.out.println("total = " + cell.total),
        () -> TOTAL.set(cell, 1L << 40),
        () -> TOTAL.getAndDecrement(cell),
        () -> TOTAL.decrementAndGet(cell),
        () -> TOTAL.getAndAdd(cell, 1L << 50),
        () -> TOTAL.getAndAccumulate(cell, 7, (old, more) -> old / more));
    each(
        () -> System.out.println("state = " + (cell.state == null ? null : '"' + cell.state + '"')),
        () -> STATE.set(cell, "new"),
        () -> STATE.getAndUpdate(cell, old -> old + "er"),
        () -> STATE.getAndUpdate(cell, old -> null),
        () -> STATE.compareAndSet(cell, null, "paid"),
        () -> STATE.updateAndGet(cell, old -> "un" + old),
        () -> STATE.getAndSet(cell, null));
    AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "password").set(cell, "tea");
    System.out.println("password = <redacted>");

    COUNT.compareAndSet(cell, -1, 0);
    TOTAL.weakCompareAndSet(cell, -1, 0);
    STATE.compareAndSet(cell, "other", "lost");
    fail(() -> COUNT.set(null, 1));
    fail(() -> ABSENT.getAndAdd(cell, 1));
    fail(() -> STATE.getAndUpdate(cell, old -> old.trim()));
  }

  /** Each number up to the last is stored once. */
  static void race(Cell cell) throws InterruptedException {
    Thread[] threads = new Thread[4];
    for (int index = 0; index < threads.length; index++) {
      threads[index] = new Thread(() -> count(cell));
      threads[index].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("# " + cell.count);
  }

  private static void count(Cell cell) {
    for (int round = 0; round < 300; round++) {
      COUNT.getAndIncrement(cell);
      COUNT.getAndUpdate(
          cell,
          old -> {
            Thread.yield();
            return old + 1;
          });
    }
  }

  static void each(Runnable print, Runnable... writes) {
    for (Runnable write : writes) {
      write.run();
      print.run();
    }
  }

  /** The harness demands the same message as without the agent. */
  static void fail(Runnable write) {
    try {
      write.run();
    } catch (RuntimeException expected) {
      System.out.println("# " + expected);
    }
  }
}
