package sample;

/** Has something of all that the lines of a call can show. */
public final class Ledger {
  static String owner;

  public static void main(String[] args) {
    int base = 20;
    charge(base + 1, false);
    grid(3, 2);
    sumBelow(100);
    label(Till.MARKUP);
    pick(new int[2], 1);
    try {
      greet(owner);
    } catch (NullPointerException e) {
      owner = "nobody";
    }
  }

  static int charge(int amount, boolean isMember) {
    int fee = feeFor(amount);
    if (isMember) {
      fee = 0;
    }
    int total = twice(amount) + twice(fee);
    return total;
  }

  static int feeFor(int amount) {
    int third = amount / 3;
    return third;
  }

  static int twice(int number) {
    return number * 2;
  }

  static int grid(int rows, int columns) {
    int cells = 0;
    for (int row = 1; row <= rows; row++) {
      for (int column = 1; column <= columns; column++) {
        int cell = twice(row * 10 + column);
        cells = cells + cell;
      }
    }
    return cells;
  }

  static int sumBelow(int limit) {
    int sum = 0;
    for (int next = 0; next < limit; next++) {
      sum += next;
    }
    return sum;
  }

  static void label(String words) {
    String copy = words.substring(40);
  }

  static int pick(int[] slots, int index) {
    slots[index] = 5;
    twice(index);
    return slots[index];
  }

  static int greet(String name) {
    int length = name.length();
    return length;
  }
}
