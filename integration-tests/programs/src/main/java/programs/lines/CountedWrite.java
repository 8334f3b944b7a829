package programs.lines;

/** A field is set to 0 and 1 in turn, and then read. */
public class CountedWrite {
  private static int parity;

  static int read() {
    return parity;
  }

  public static void main(String[] args) {
    for (int number = 0; number < 10; number++) {
      parity = number % 2;
    }
    System.out.println(read());
  }
}
