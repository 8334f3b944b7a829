package checks;

import static org.junit.Assert.assertEquals;

import org.junit.After;
import org.junit.Before;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;
import shop.Cart;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class CartTest {
  final Cart cart = new Cart();

  @Before
  public void fill() {
    cart.add("tea");
  }

  @After
  public void empty() {
    cart.clear();
  }

  @Test
  public void a() {
    assertEquals(6, cart.add("cup"));
  }

  @Test
  public void b() {
    assertEquals(6, cart.add("pot"));
  }
}
