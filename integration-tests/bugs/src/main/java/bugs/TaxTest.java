package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The last test passes alone. An earlier one changes a fixture, three references deep. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class TaxTest {
  static final class Address {
    String country = "NO";
  }

  record Customer(Address address) {}

  record Order(Customer customer, int net) {}

  private static final Customer REGULAR = new Customer(new Address());

  static int rate(String country) {
    return country.equals("NO") ? 25 : 0;
  }

  static int gross(Order order) {
    return order.net() * (100 + rate(order.customer().address().country)) / 100;
  }

  @Test
  void exportsAreFreeOfTax() {
    Order order = new Order(REGULAR, 100);
    order.customer().address().country = "US";
    assertEquals(100, gross(order));
  }

  @Test
  void homeOrdersAreTaxed() {
    assertEquals(125, gross(new Order(REGULAR, 100)));
  }
}
