package checks;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shop.Cart;

/** Each test passes its own long display name to the cart. */
@Tag("parallel")
class ParallelTest {
  static class SecondForkTest extends ParallelTest {}

  static Stream<String> names() {
    return IntStream.range(0, 20).mapToObj(number -> number + "x".repeat(300));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("names")
  void adds(String name) throws InterruptedException {
    for (int round = 0; round < 3; round++) {
      new Cart().add(name.replace("x", ""));
      Thread.sleep(2);
    }
  }
}
