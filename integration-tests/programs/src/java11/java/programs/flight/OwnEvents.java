package programs.flight;

import jdk.jfr.Event;
import jdk.jfr.Name;

/** Commits JFR events of its own up to the moment at which it exits. */
public final class OwnEvents {
  @Name("shop.Sale")
  static final class Sale extends Event {
    int number;
    String password;
  }

  public static void main(String[] args) {
    for (int number = 1; number <= 3; number++) {
      Sale sale = new Sale();
      sale.number = number;
      sale.password = "canary";
      sale.commit();
    }
    System.out.println("sold");
    System.exit(3);
  }
}
