package checks;

public final class Depth {
  static int of(int n) {
    return n == 0 ? 0 : 1 + of(n - 1);
  }

  public static void main(String[] args) {
    System.out.println("depth " + of(850_000));
  }
}
