package sample;

/** A hot loop, whose last turn reaches a new method and so gets a late row under a budget. */
public final class Loom {
  private static int rows;

  public static void main(String[] args) {
    for (int row = 1; row <= 1500; row++) {
      weave(row);
    }
  }

  static int weave(int row) {
    rows = row;
    return row == 1500 ? finish("hem") : 0;
  }

  static int finish(String edge) {
    return edge.length();
  }
}
