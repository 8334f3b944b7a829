package sample;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sells what its argument names. It has a little of all that a tree can show. */
public final class Till {
  static final String MARKUP = "</script><script>document.title='run'</script><img src=x><!--";

  static final class Cart {
    final List<String> items = new ArrayList<>();
    int total;

    void add(String item) {
      int price = priceOf(item);
      items.add(item);
      total += price;
    }
  }

  public static void main(String[] args) throws Exception {
    Cart cart = new Cart();
    cart.add("tea");
    cart.add(args[0]);
    tryToAdd(cart, "unicorn");
    engrave(MARKUP);
    ExecutorService printer = Executors.newSingleThreadExecutor(job -> new Thread(job, "printer"));
    printer.submit(() -> receipt(cart)).get();
    printer.shutdown();
  }

  static int priceOf(String item) {
    if (item.equals("unicorn")) {
      throw new IllegalArgumentException("not in stock");
    }
    return item.length();
  }

  static boolean tryToAdd(Cart cart, String item) {
    try {
      cart.add(item);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  static void engrave(String words) {}

  static String receipt(Cart cart) {
    return "total " + cart.total;
  }
}
