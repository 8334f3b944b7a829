package screens.failing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckoutTest {
  interface Prices {
    int of(String sku);
  }

  interface Bank {
    boolean charge(String customer, int cents);
  }

  interface Mailer {
    void send(String customer, String text);
  }

  record Checkout(Prices prices, Bank bank, Mailer mailer) {
    int quote(String sku, int count) {
      return prices.of(sku.toUpperCase(java.util.Locale.ROOT)) * count;
    }

    void buy(String customer, int cents) {
      if (bank.charge(customer.strip(), cents)) {
        mailer.send(customer, "Thank you");
      }
    }
  }

  private final Prices prices = mock(Prices.class);
  private final Bank bank = mock(Bank.class);
  private final Mailer mailer = mock(Mailer.class);
  private final Checkout checkout = new Checkout(prices, bank, mailer);

  @BeforeEach
  void stubCatalogue() {
    for (int item = 0; item < 30; item++) {
      when(prices.of("ITEM-" + item)).thenReturn(100 + item);
    }
  }

  // Shows: mock *Prices*.of(*"TEA") → 0
  @Test
  void quotesTheStubbedPrice() {
    when(prices.of("tea")).thenReturn(250);
    doReturn(900).when(prices).of("pot");
    assertEquals(500, checkout.quote("tea", 2));
  }

  // Shows: mock *Bank*.charge(*"c-17", *250) → false
  @Test
  void thanksAfterCharging() {
    when(bank.charge(eq(" c-17"), anyInt())).thenReturn(true);
    checkout.buy(" c-17", 250);
    verify(mailer).send(" c-17", "Thank you");
  }
}
