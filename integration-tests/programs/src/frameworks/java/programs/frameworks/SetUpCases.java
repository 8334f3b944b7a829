package programs.frameworks;

import static programs.frameworks.Cases.parse;
import static programs.frameworks.Cases.step;

import java.util.concurrent.CompletableFuture;
import org.junit.BeforeClass;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What runs once, for all the tests of a class or of a JVM. */
final class SetUpCases {
  static void fill() {}

  static int fill(int times) {
    for (int time = 0; time < times; time++) {
      fill();
    }
    return times;
  }

  static final class Inner {
    static final int SIZE = fill(100);
  }

  static final class Table {
    static final int SIZE = fill(1000) + Inner.SIZE;
  }

  static final class OfPool {
    static final int SIZE = fill(10);
  }

  static final class Broken {
    static final int SIZE = parse("size");
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Statics {
    @Test
    void first() {
      fill(Table.SIZE / 1100 + CompletableFuture.supplyAsync(() -> OfPool.SIZE / 10).join());
    }

    @Test
    void second() {
      fill(Table.SIZE / 1100 + CompletableFuture.supplyAsync(() -> OfPool.SIZE / 10).join());
    }

    @Test
    void third() {
      fill(Broken.SIZE);
    }
  }

  static class Jupiter {
    @BeforeAll
    static void once() {
      step("once");
    }

    Jupiter() {
      step("made");
    }

    @Test
    void fails() {
      parse("test");
    }
  }

  public static class JUnit4 {
    @BeforeClass
    public static void once() {
      step("once");
    }

    public JUnit4() {
      step("made");
    }

    @org.junit.Test
    public void fails() {
      parse("test");
    }
  }

  public static class TestNg {
    @org.testng.annotations.BeforeClass
    public void once() {
      step("once");
    }

    @org.testng.annotations.Test
    public void fails() {
      parse("test");
    }
  }
}
