package programs.frameworks;

import static programs.frameworks.Cases.step;

import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** For {@link Engines}. A test ends the JVM in the way that the property {@code ending} names. */
final class EndingCases {
  private EndingCases() {}

  static void end() throws Exception {
    step("last");
    switch (System.getProperty("ending", "")) {
      case "exit":
        System.exit(0);
        break;
      case "halt":
        Runtime.getRuntime().halt(3);
        break;
      case "task":
        CompletableFuture.runAsync(() -> System.exit(3)).join();
        break;
      case "crash":
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 0L, 0L);
        break;
      default:
        System.out.println("waiting");
        new CountDownLatch(1).await();
    }
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class InTurn {
    @Test
    void a() {}

    @Test
    void b() throws Exception {
      end();
    }

    @Test
    void c() {}
  }

  static class Parallel {
    private static final CountDownLatch IS_WAITING = new CountDownLatch(1);

    @Test
    void waits() throws InterruptedException {
      IS_WAITING.countDown();
      new CountDownLatch(1).await();
    }

    @Test
    void ends() throws Exception {
      IS_WAITING.await();
      end();
    }
  }
}
