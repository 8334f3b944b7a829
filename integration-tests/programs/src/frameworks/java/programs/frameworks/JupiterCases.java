package programs.frameworks;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static programs.frameworks.Cases.parse;
import static programs.frameworks.Cases.step;

import java.net.URI;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For {@link Engines}. */
final class JupiterCases {
  private JupiterCases() {}

  /** The display names alone do not tell its failures apart. */
  static class Names {
    @ParameterizedTest(name = "[{index}]")
    @ValueSource(strings = {"1", "even"})
    void even(String text) {
      parse(text);
    }

    @ParameterizedTest(name = "[{index}]")
    @ValueSource(strings = {"2", "small"})
    void small(String text) {
      parse(text);
    }

    @TestFactory
    Stream<DynamicNode> shelves() {
      URI file = URI.create("file:/shelves.csv");
      return Stream.of("top", "low")
          .map(it -> dynamicContainer(it, Stream.of(dynamicTest("holds", file, () -> parse(it)))));
    }

    @Nested
    class Inner {
      @RepeatedTest(1)
      void again() {
        parse("again");
      }
    }
  }

  static class SetUp {
    @BeforeAll
    static void setUp() {
      parse("setUp");
    }

    @Test
    void unreached() {}
  }

  /** Each test waits for the others, so each is the first on its thread. */
  static class Parallel {
    private static final CyclicBarrier ALL = new CyclicBarrier(3);

    Parallel() {
      step("made");
    }

    @RepeatedTest(value = 3, name = "{currentRepetition}")
    void meets(TestInfo test) throws Exception {
      ALL.await();
      step(test.getDisplayName());
    }
  }

  abstract static class Server {
    final int port = parse("port");
  }

  static class ParallelConstructor extends Server {
    @Test
    void a() {}

    @Test
    void b() {}

    @Test
    void c() {}
  }
}
