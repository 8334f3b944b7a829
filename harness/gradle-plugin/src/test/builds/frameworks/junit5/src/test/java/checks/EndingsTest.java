package checks;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shop.Cart;

class EndingsTest {
  @Test
  @Tag("passing")
  void passes() {
    new Cart().add("tea");
  }

  @Test
  @Tag("crashing")
  void crashes() throws Exception {
    new Cart().add("last");
    new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start();
    Thread.sleep(60_000);
  }
}
