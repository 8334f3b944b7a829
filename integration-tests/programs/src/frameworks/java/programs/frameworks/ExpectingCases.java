package programs.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.runner.JUnitCore;
import org.testng.SkipException;
import org.testng.TestNG;

/** Tests that throw on purpose. A message says the fate and the expectation that are meant. */
public final class ExpectingCases {
  private static final String ASSERTED = "caught assertion";
  private static final String SKIPPED = "meant: caught skip";

  private ExpectingCases() {}

  static void fail(String meant) {
    throw new IllegalStateException("meant: " + meant);
  }

  public static class Platform {
    public static void main(String[] arguments) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(Platform.class))
                  .build());
    }

    @Test
    void asserts() {
      Assertions.assertThrows(IllegalStateException.class, () -> fail(ASSERTED));
      assertThatThrownBy(() -> fail(ASSERTED)).isInstanceOf(IllegalStateException.class);
      assertThatIllegalStateException().isThrownBy(() -> fail(ASSERTED));
      assertThat(catchThrowable(() -> fail(ASSERTED))).isNotNull();
    }

    @Test
    void assertsAndFails() {
      Assertions.assertThrowsExactly(IllegalStateException.class, () -> fail(ASSERTED));
      fail("escaped -");
    }

    @Test
    void assertsAnotherType() {
      Assertions.assertThrows(ArithmeticException.class, () -> fail("wrapped -"));
    }

    @Test
    void assertsThatNothingIsThrown() {
      assertThatCode(() -> fail("caught -")).doesNotThrowAnyException();
    }

    @Test
    void swallows() {
      new FutureTask<>(() -> fail("caught_unseen -"), null).run();
    }

    @Test
    void assumes() {
      Assumptions.assumeTrue(false, SKIPPED);
    }
  }

  public static class JUnit4 {
    public static void main(String[] arguments) {
      JUnitCore.runClasses(JUnit4.class);
    }

    @org.junit.Test
    public void asserts() {
      org.junit.Assert.assertThrows(IllegalStateException.class, () -> fail(ASSERTED));
    }

    @org.junit.Test(expected = IllegalStateException.class)
    public void expects() {
      fail("caught test");
    }

    @org.junit.Test
    public void assumes() {
      org.junit.Assume.assumeTrue(SKIPPED, false);
    }
  }

  public static class TestNg {
    public static void main(String[] arguments) {
      TestNG testNg = new TestNG(false);
      testNg.setTestClasses(new Class<?>[] {TestNg.class});
      testNg.run();
    }

    @org.testng.annotations.Test
    public void asserts() {
      org.testng.Assert.assertThrows(IllegalStateException.class, () -> fail(ASSERTED));
      org.testng.Assert.expectThrows(IllegalStateException.class, () -> fail(ASSERTED));
    }

    @org.testng.annotations.Test(expectedExceptions = IllegalStateException.class)
    public void expects() {
      fail("caught test");
    }

    @org.testng.annotations.Test
    public void skips() {
      throw new SkipException(SKIPPED);
    }
  }
}
