package checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shop.Cart;

@TestMethodOrder(MethodOrderer.MethodName.class)
class CartTest {
  final Cart cart = new Cart();

  @BeforeEach
  void fill() {
    cart.add("tea");
  }

  @AfterEach
  void empty() {
    cart.clear();
  }

  @AfterAll
  static void done() {}

  @Test
  void a() {
    assertThat(cart.add("cup")).isEqualTo(6);
  }

  @Test
  @DisplayName("adds a pot")
  void b() {
    assertEquals(6, cart.add("pot"));
  }

  @ParameterizedTest(name = "item {index}")
  @ValueSource(strings = {"x", "y"})
  void c(String item) {
    cart.add(item);
  }

  @TestFactory
  Stream<DynamicTest> d() {
    return Stream.of(DynamicTest.dynamicTest("dynamic", () -> cart.add("z")));
  }

  @Test
  void e() {
    assumeTrue(false);
  }
}
