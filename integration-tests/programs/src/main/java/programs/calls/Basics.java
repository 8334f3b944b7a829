package programs.calls;

import java.util.function.IntUnaryOperator;

/** One of each kind of call. */
public final class Basics {
  enum Size {
    SMALL,
    LARGE {
      @Override
      public String toString() {
        return "big";
      }
    }
  }

  static final class Cart {
    static int carts = count();

    static int count() {
      return 0;
    }

    int add(String sku, Size size) {
      return sku.length();
    }

    void clear() {
      throw new IllegalStateException("the cart is closed");
    }
  }

  public static void main(String[] args) {
    Cart cart = new Cart();
    System.out.println(cart.add("tea", Size.LARGE));
    System.out.println(
        primitives(
            true, (byte) -1, (short) 2, 'c', Integer.MIN_VALUE, Long.MAX_VALUE, 0.1f, -2.5e-9));
    references(null, 7L, 'x', Cart.class, new Object());
    try {
      clearAndLog(cart);
    } catch (IllegalStateException e) {
      System.out.println(e.getMessage());
    }
    int offset = args.length + 40;
    IntUnaryOperator shift = number -> number + offset;
    System.out.println(shift.applyAsInt(2));
  }

  static double primitives(boolean z, byte b, short s, char c, int i, long j, float f, double d) {
    return d;
  }

  static void references(
      Object nothing, Long boxed, Character letter, Class<?> type, Object plain) {}

  static void clearAndLog(Cart cart) {
    try {
      cart.clear();
    } finally {
      log("cleared");
    }
  }

  static void log(String line) {}
}
