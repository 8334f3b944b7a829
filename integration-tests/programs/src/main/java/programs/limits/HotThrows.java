package programs.limits;

/** Throws 5,000 times in one way, then once in another, and at last in the first way again. */
public final class HotThrows {
  public static void main(String[] args) {
    for (int i = 0; i <= 5000; i++) {
      try {
        check(i);
      } catch (RuntimeException expected) {
        // The loop goes on.
      }
    }
    try {
      checkOnceMore();
    } catch (IllegalStateException expected) {
      // It has left a recorded call.
    }
  }

  static void checkOnceMore() {
    check(0);
  }

  static void check(int i) {
    fail(i);
  }

  static void fail(int i) {
    throw i < 5000 ? new IllegalStateException() : new ArithmeticException("the last");
  }
}
