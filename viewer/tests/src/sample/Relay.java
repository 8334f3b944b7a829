package sample;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Exceptions that are wrapped, end a task, are thrown again, and are caught in a loop. */
public final class Relay {
  static final IllegalStateException REFUSAL = new IllegalStateException("no");

  public static void main(String[] args) throws Exception {
    try {
      load();
    } catch (IllegalStateException wrapped) {
      note("wrapped");
    }
    try {
      await();
    } catch (ExecutionException ofTask) {
      note("of a task");
    }
    RuntimeException kept = keep();
    try {
      throwAgain(kept);
    } catch (ArithmeticException again) {
      note("again");
    }
    sift();
    weigh(1.5);
    try {
      tidy();
    } catch (IllegalStateException untidy) {
      insist();
    }
  }

  static void load() {
    try {
      read();
    } catch (NumberFormatException unreadable) {
      throw new IllegalStateException("cannot load", unreadable);
    }
  }

  static void read() {
    note("reading");
    throw new NumberFormatException("no digits");
  }

  static void await() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    Future<?> result = pool.submit(Relay::work);
    pool.shutdown();
    result.get();
  }

  static void work() {
    note("working");
    throw new UnsupportedOperationException("not today");
  }

  static RuntimeException keep() {
    try {
      divide();
      return null;
    } catch (ArithmeticException first) {
      return first;
    }
  }

  static void divide() {
    note("dividing");
    throw new ArithmeticException("by zero");
  }

  static void throwAgain(RuntimeException kept) {
    throw kept;
  }

  static void sift() {
    for (int grain = 1; grain <= 3; grain++) {
      try {
        throw new IllegalArgumentException("grain " + grain);
      } catch (IllegalArgumentException coarse) {
        note("sifted");
      }
    }
  }

  static void tidy() {
    try {
      refuse();
    } finally {
      weigh(0);
    }
  }

  static void insist() {
    for (int attempt = 1; attempt <= 3; attempt++) {
      try {
        refuse();
      } catch (IllegalStateException same) {
        weigh(attempt);
      }
    }
  }

  static void refuse() {
    throw REFUSAL;
  }

  static void weigh(double ounces) {}

  static void note(String words) {}
}
