package programs.limits;

/** Overflows the stack 100 times. At the bottom of the last one it loads a class. */
public final class Overflows {
  static final class Late {
    static int one() {
      return 1;
    }
  }

  public static void main(String[] args) {
    for (int round = 1; round <= 100; round++) {
      try {
        recurse("text", new int[] {round}, 1, 2, round == 100);
      } catch (StackOverflowError | NumberFormatException e) {
        after(round);
      }
    }
    System.out.println(Late.one() + new Throwable().getStackTrace().length);
  }

  static int recurse(String text, int[] numbers, long third, int fourth, boolean loads) {
    try {
      return fourth < 0 ? 0 : recurse(text, numbers, third + 1, fourth, loads) + 1;
    } catch (StackOverflowError e) {
      if (loads) {
        Late.one();
        Integer.parseInt("an exception with a frame of the JDK");
      }
      throw e;
    }
  }

  static void after(int round) {}
}
