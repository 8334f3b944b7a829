package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The pool's one thread starts in whichever test runs first. */
class SharedPoolTest {
  private static final ExecutorService POOL = Executors.newSingleThreadExecutor();

  static int weigh(String item) {
    return item.length();
  }

  @Test
  void tea() throws Exception {
    assertEquals(3, POOL.submit(() -> weigh("tea")).get());
  }

  @Test
  void coffee() {
    assertTimeoutPreemptively(
        Duration.ofMinutes(1), () -> POOL.submit(() -> weigh("coffee")).get());
  }

  @AfterAll
  static void close() {
    POOL.shutdown();
  }
}
