package programs.throwing;

/** Fails so often that compiled code throws one preallocated exception. It counts the throws. */
public final class Hot {
  private static final int ROUNDS = 40_000;

  static int first(int[] numbers) {
    return numbers[0];
  }

  static int handle(int[] numbers, boolean isCareful) {
    if (!isCareful) {
      return first(numbers);
    }
    try {
      return first(numbers);
    } catch (ArrayIndexOutOfBoundsException e) {
      return 0;
    }
  }

  public static void main(String[] arguments) {
    Object previous = null;
    boolean isReused = false;
    int escaped = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        handle(new int[0], round % 4 != 0);
      } catch (ArrayIndexOutOfBoundsException e) {
        escaped++;
        isReused |= e.equals(previous);
        previous = e;
      }
    }
    System.out.println(ROUNDS + " thrown, " + escaped + " escaped, reused: " + isReused);
  }
}
