package programs.calls;

/** Has its methods compiled while nothing is recorded, and then calls them from a start method. */
public final class CompiledFirst {
  static int total;

  public static void main(String[] args) {
    for (int number = 0; number <= 200_000; number++) {
      dispatch(number);
    }
    System.out.println(total);
  }

  static void dispatch(int number) {
    if (number == 200_000) {
      start(number);
    } else {
      add(number);
    }
  }

  static void start(int number) {
    dispatch(number - 1);
  }

  static void add(int number) {
    total += number & 1;
  }
}
