package till;

import shop.Cart;

public final class Till {
  public static void main(String[] args) {
    new Cart().add("tea");
  }
}
