package programs.frameworks;

import static programs.frameworks.Cases.parse;

import java.util.Collections;
import org.junit.AfterClass;
import org.junit.Assume;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.rules.ExternalResource;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.Parameterized;

/** Runs the nested classes that its arguments name. */
public final class JUnit4Cases {
  public static void main(String[] names) throws ClassNotFoundException {
    Class<?>[] classes = Cases.nestedIn(JUnit4Cases.class, names);
    Cases.runAndSurvive(
        () -> {
          if (!Boolean.getBoolean("bare")) {
            JUnitCore.runClasses(classes);
            return;
          }
          // As Gradle 8 does: no listener hears that a run begins or ends.
          for (Class<?> type : classes) {
            Request.aClass(type).getRunner().run(new RunNotifier());
          }
        });
  }

  public static class Passing {
    @Test
    public void fine() {}
  }

  public static class Skipping {
    @BeforeClass
    public static void assume() {
      Assume.assumeTrue(false);
    }

    @Test
    public void unreached() {}
  }

  @Ignore("A run of it alone has no test")
  public static class Ignored extends Passing {}

  public static class SetUp extends Passing {
    @BeforeClass
    public static void setUp() {
      parse("SetUp");
    }
  }

  public static class TearDown extends Passing {
    @AfterClass
    public static void tearDown() {
      parse("TearDown");
    }
  }

  public static class Rule extends Passing {
    @ClassRule
    public static final ExternalResource RESOURCE =
        new ExternalResource() {
          @Override
          protected void before() {
            parse("Rule");
          }
        };
  }

  @RunWith(Parameterized.class)
  public static class Parameters extends Passing {
    @Parameterized.Parameters
    public static Iterable<Object[]> rows() {
      return Collections.singleton(new Object[parse("Parameters")]);
    }
  }

  public static class Initialiser extends Passing {
    static final int PORT = parse("Initialiser");
  }

  public static class Exit extends Passing {
    @BeforeClass
    public static void exit() {
      System.exit(0);
    }
  }
}
