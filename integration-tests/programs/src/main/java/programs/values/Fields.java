package programs.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Fields as they were at each call, and the writes that changed them: direct, static and
 * reflective.
 */
public final class Fields {
  static class Entity {
    long id = 7;
  }

  static final class Address {
    String city = "Oslo";
  }

  static final class Customer extends Entity {
    static int created;
    boolean active;
    byte level = -1;
    char grade = 'é';
    short year = -2024;
    float share = 0.5f;
    double balance;
    Address address = new Address();
    List<String> tags = new ArrayList<>(Arrays.asList("new"));
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    update(new Customer());
  }

  static Customer update(Customer customer) throws ReflectiveOperationException {
    customer.balance += 1.5;
    customer.address.city = "Bergen";
    Customer.created++;
    Entity.class.getDeclaredField("id").setInt(customer, 8);
    Customer.class.getDeclaredField("active").set(customer, true);
    Customer.class.getDeclaredField("created").set(null, 5);
    return customer;
  }
}
