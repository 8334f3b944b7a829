package programs.ahead;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Has a value of most kinds, exceptions, own fields and a library, for a native image to record.
 */
public final class Billing {
  public static final class Order {
    public String item = "";
    public int count;
    public List<String> notes = new ArrayList<>();
  }

  /** The image's builder runs this initialiser, and so the probes in it. */
  static final class Prices {
    static final int TEA = cents(3);

    static int cents(int whole) {
      return 100 * whole;
    }
  }

  static final class UnknownItem extends Exception {
    final String item;

    UnknownItem(String item) {
      super("no price for " + item, new IllegalArgumentException(item));
      this.item = item;
    }
  }

  private final Map<String, Integer> sold = new TreeMap<>();
  private long total;

  public static void main(String[] args) {
    System.out.println(Prices.TEA);
    run(new ObjectMapper());
    if (args.length > 0) {
      System.exit(Integer.parseInt(args[0]));
    }
  }

  static void run(ObjectMapper mapper) {
    Billing billing = new Billing();
    for (String text :
        List.of(
            "{\"item\":\"tea\",\"count\":2,\"notes\":[\"loose\"]}", "{\"item\":\"pot\"}", "[")) {
      try {
        System.out.println(billing.add(mapper.readValue(text, Order.class)));
      } catch (UnknownItem | JsonProcessingException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
    System.out.println(
        billing.close(
            LocalDate.of(2024, 2, 29),
            TimeUnit.DAYS,
            Optional.of(1.5),
            new int[] {1, 2},
            List.of("a", "b", "c"),
            new StringBuilder("paid"),
            Order.class));
  }

  long add(Order order) throws UnknownItem {
    total += (long) order.count * price(order.item);
    sold.put(order.item, order.count);
    return total;
  }

  static int price(String item) throws UnknownItem {
    if (!item.equals("tea")) {
      throw new UnknownItem(item);
    }
    return Prices.TEA;
  }

  BigDecimal close(Object... details) {
    return BigDecimal.valueOf(total + details.length, 2);
  }
}
