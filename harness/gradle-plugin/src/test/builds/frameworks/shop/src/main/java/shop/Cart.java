package shop;

/** Its {@code price} has the bug that the tests find. */
public final class Cart {
  int total;

  public static void main(String[] args) {
    new Cart().add("tea");
  }

  public int add(String item) {
    total += price(item);
    return total;
  }

  public void clear() {
    total = 0;
  }

  static int price(String item) {
    return item.equals("pot") ? -1 : item.length();
  }
}
