package checks;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;
import shop.Cart;

public class CartTest {
  final Cart cart = new Cart();

  @BeforeMethod
  public void fill() {
    cart.add("tea");
  }

  @AfterMethod
  public void empty() {
    cart.clear();
  }

  @Test
  public void a() {
    assertEquals(cart.add("cup"), 6);
  }

  @Test
  public void b() {
    assertEquals(cart.add("pot"), 6);
  }
}
