package programs.limits;

/** Throws 5,000 times in one way, and then once in another. */
public final class HotThrows {
  public static void main(String[] args) {
    for (int i = 0; i <= 5000; i++) {
      try {
        fail(i);
      } catch (RuntimeException expected) {
        // The loop goes on.
      }
    }
  }

  static void fail(int i) {
    throw i < 5000 ? new IllegalStateException() : new ArithmeticException("the last");
  }
}
