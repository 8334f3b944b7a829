package programs.limits;

/** Overflows the stack twice, in the way that its argument names. */
public final class TooDeep {
  public static void main(String[] args) {
    for (int round = 0; round < 2; round++) {
      if (args[0].equals("uncaught")) {
        sum(Integer.MAX_VALUE);
      } else if (args[0].equals("caught")) {
        try {
          sum(Integer.MAX_VALUE);
        } catch (StackOverflowError e) {
          System.out.println("overflowed");
        }
      } else {
        System.out.println(catchesAtTheEnd(0) > 100);
      }
    }
  }

  static int sum(int n) {
    return n == 0 ? 0 : n + sum(n - 1);
  }

  static int catchesAtTheEnd(int depth) {
    try {
      return depth < 0 ? 0 : catchesAtTheEnd(depth + 1);
    } catch (StackOverflowError e) {
      return depth;
    }
  }
}
