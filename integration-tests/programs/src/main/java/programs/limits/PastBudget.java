package programs.limits;

import java.util.ArrayList;

/** What is kept of a method after its first two calls. */
public final class PastBudget {
  private static int total;

  public static void main(String[] args) {
    reachesRareMethod();
    throwsLate();
    catchesWithin();
    failsInSuperCall();
    writesInLoop();
    passesManyArguments();
    failsUnseenWithinFinally();
    passesExcludedMethod();
    for (int i = 0; i < 10 && args.length > 0; i++) {
      exitAt(i);
    }
  }

  static void reachesRareMethod() {
    for (int i = 0; i < 1000; i++) {
      outer(i);
    }
  }

  static int outer(int i) {
    return inner(i) + 1;
  }

  static int inner(int i) {
    return i == 700 ? rare(i) : i;
  }

  static int rare(int i) {
    return -i;
  }

  static void throwsLate() {
    try {
      for (int i = 0; i < 1000; i++) {
        checkTwice(i);
      }
    } catch (IllegalStateException expected) {
      after();
    }
  }

  static void checkTwice(int i) {
    try {
      check(i);
    } finally {
      check(0);
    }
  }

  static void check(int i) {
    if (i == 500) {
      throw new IllegalStateException("at " + i);
    }
  }

  static void catchesWithin() {
    for (int i = 0; i < 100; i++) {
      parseOrZero(i == 50 ? "x" : "1");
    }
    after();
  }

  static int parseOrZero(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException expected) {
      return 0;
    }
  }

  static void failsInSuperCall() {
    for (int i = 0; i < 10; i++) {
      try {
        new Sized(i == 5 ? -1 : 0);
      } catch (IllegalArgumentException expected) {
        recover();
      }
    }
  }

  @SuppressWarnings("serial")
  static final class Sized extends ArrayList<String> {
    Sized(int capacity) {
      super(capacity);
    }
  }

  static void writesInLoop() {
    for (int i = 0; i < 100; i++) {
      total += i;
    }
    total = -total;
  }

  static void passesManyArguments() {
    for (int i = 0; i < 100; i++) {
      sum(i, 1, 2, 3, 4, i);
    }
  }

  static int sum(int a, int b, int c, int d, int e, int f) {
    return a == 60 ? rare(f) : a + b + c + d + e + f;
  }

  static void failsUnseenWithinFinally() {
    try {
      for (int i = 0; i < 10; i++) {
        try {
          new Sized(i == 5 ? -1 : 0);
        } finally {
          recover();
        }
      }
    } catch (IllegalArgumentException expected) {
      // It has left the loop.
    }
  }

  static void passesExcludedMethod() {
    for (int i = 0; i < 100; i++) {
      excluded(i);
      inner(i);
    }
  }

  static void excluded(int i) {
    inner(i);
  }

  static void exitAt(int i) {
    if (i == 9) {
      System.exit(0);
    }
  }

  static void after() {}

  static void recover() {}
}
