package programs.frameworks;

import static programs.frameworks.Cases.parse;

import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the nested classes that its arguments name, each with a launcher of its own. */
public final class PlatformCases {
  public static void main(String[] names) {
    Cases.runAndSurvive(
        () -> {
          for (String name : names) {
            run(name);
          }
        });
  }

  private static void run(String name) {
    LauncherFactory.create(
            LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(!name.equals("Unheard"))
                .build())
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    DiscoverySelectors.selectClass(PlatformCases.class.getName() + "$" + name))
                .build());
  }

  static class Passing {
    @Test
    void fine() {}
  }

  static class Skipping {
    @Test
    void assumes() {
      Assumptions.assumeTrue(false);
    }
  }

  static class Unheard {
    @Test
    void fails() {
      parse("Unheard");
    }
  }

  static class Late {
    static long mix(long state) {
      return state * 6364136223846793005L + 1;
    }

    static void cause(String what) {}

    @Test
    void fails() {
      cause("the cause");
      long state = 1;
      for (int call = 0; call < 1_500_000; call++) {
        state = mix(state);
      }
      parse("Late");
    }
  }

  static class SetUp extends Passing {
    @BeforeAll
    static void setUp() {
      parse("SetUp");
    }
  }

  static class Source {
    static IntStream rows() {
      return IntStream.of(parse("Source"));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void takes(int row) {}
  }

  /** Its resource is closed by the engine, once all classes have run. */
  @ExtendWith(Engine.Resource.class)
  static class Engine extends Passing {
    static class Resource implements BeforeAllCallback, AutoCloseable {
      @Override
      public void beforeAll(ExtensionContext context) {
        context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put("resource", this);
      }

      @Override
      public void close() {
        parse("Engine");
      }
    }
  }

  static class Exit extends Passing {
    @AfterAll
    static void exit() {
      System.exit(0);
    }
  }
}
