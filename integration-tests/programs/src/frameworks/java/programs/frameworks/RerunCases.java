package programs.frameworks;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Tests that fail after they have spent their budget, among others that a rerun must leave out. */
public final class RerunCases {
  private RerunCases() {}

  static void spend() {
    for (int call = 0; call < 150; call++) {
      Cases.step("again");
    }
  }

  static void spendAndFail() {
    spend();
    Cases.parse("spent");
  }

  abstract static class Base {
    @Test
    void inherited() {
      spendAndFail();
    }
  }

  static class Jupiter extends Base {
    @Test
    void uncut() {
      Cases.parse("uncut");
    }

    @ParameterizedTest(name = "row {index}")
    @ValueSource(strings = {"1", "two"})
    void rows(String text) {
      spend();
      Cases.parse(text);
    }

    @TestFactory
    DynamicTest makes() {
      return DynamicTest.dynamicTest("made", RerunCases::spendAndFail);
    }

    @Nested
    class Inner {
      @Test
      void nested() {
        spendAndFail();
      }
    }
  }

  static class Sourced {
    @TestFactory
    DynamicTest makes() {
      return DynamicTest.dynamicTest(
          "sourced", URI.create("method:other.Place#far"), RerunCases::spendAndFail);
    }
  }

  static class SetUp {
    @BeforeAll
    static void setUp() {
      spendAndFail();
    }

    @Test
    void unreached() {}
  }

  static class Constructed {
    Constructed() {
      spend();
    }

    @Test
    void late() {
      Cases.parse("late");
    }
  }

  static class Launching {
    @Test
    void launches() {
      Engines.main(new String[] {"RerunCases$Sourced"});
      spendAndFail();
    }
  }

  static class Killed {
    @Test
    void halts() throws Exception {
      spend();
      new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
      Thread.sleep(60_000);
    }
  }

  static class Flaky {
    @Test
    void once() throws Exception {
      spend();
      Cases.parse(new java.io.File("has-run").createNewFile() ? "first" : "2");
    }
  }

  @RunWith(Parameterized.class)
  public static class JUnit4 {
    @Parameterized.Parameter public String text = "";

    @Parameterized.Parameters
    public static List<String> texts() {
      return Arrays.asList("1", "two");
    }

    @org.junit.Test
    public void rows() {
      spend();
      Cases.parse(text);
    }

    @org.junit.Test
    public void other() {}
  }

  public static class JUnit4SetUp {
    @org.junit.BeforeClass
    public static void setUp() {
      spendAndFail();
    }

    @org.junit.Test
    public void unreached() {}
  }

  public static class TestNg {
    @org.testng.annotations.Test
    public void alone() {
      spendAndFail();
    }

    @org.testng.annotations.Test
    public void other() {}
  }
}
