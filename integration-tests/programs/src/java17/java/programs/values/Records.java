package programs.values;

/** A record shows its components. */
public final class Records {
  record Point(int x, String label) {}

  public static void main(String[] args) {
    System.out.println(new Point(1, "origin").x());
  }
}
