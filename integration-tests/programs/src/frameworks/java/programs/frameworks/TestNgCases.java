package programs.frameworks;

import static programs.frameworks.Cases.parse;
import static programs.frameworks.Cases.step;

import java.util.Iterator;
import java.util.stream.Stream;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.AfterSuite;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Factory;
import org.testng.annotations.Listeners;
import org.testng.annotations.Test;

/** Runs the nested classes that its arguments name. */
public final class TestNgCases {
  public static void main(String[] names) throws ClassNotFoundException {
    TestNG testNg = new TestNG(false);
    testNg.setTestClasses(Cases.nestedIn(TestNgCases.class, names));
    Cases.runAndSurvive(testNg::run);
  }

  public static class Passing {
    @Test
    public void fine() {}
  }

  public static class Skipping {
    @Test
    public void skips() {
      throw new SkipException("not here");
    }
  }

  public static class Provider {
    @DataProvider
    public Object[][] rows() {
      return new Object[][] {{parse("Provider")}};
    }

    @Test(dataProvider = "rows")
    public void takes(int row) {}
  }

  public static class LazyProvider {
    @DataProvider
    public Iterator<Object[]> rows() {
      return Stream.of("1", "LazyProvider").map(text -> new Object[] {parse(text)}).iterator();
    }

    @Test(dataProvider = "rows")
    public void takes(int row) {}
  }

  public static class Maker {
    @Factory
    public Object[] make() {
      return new Object[parse("Maker")];
    }
  }

  public abstract static class Server {
    final int port = parse("Constructor");
  }

  public static class Constructor extends Server {
    @Test
    public void unreached() {}
  }

  public static class SetUp {
    @BeforeClass
    public void setUp() {
      parse("SetUp");
    }

    @Test
    public void unreached() {}
  }

  public static class TearDown {
    @AfterMethod
    public void tearDown() {
      parse("TearDown");
    }

    @Test
    public void fine() {}
  }

  public static class SuiteTearDown {
    @AfterSuite
    public void tearDown() {
      parse("SuiteTearDown");
    }

    @Test
    public void fine() {}
  }

  @Listeners(Listened.Listener.class)
  public static class Listened {
    public static class Listener extends TestListenerAdapter {
      @Override
      public void onTestSuccess(ITestResult result) {
        if (result.getInstance() instanceof Listened) {
          parse("Listened");
        }
      }
    }

    @Test
    public void fine() {}
  }

  public abstract static class Base {
    @BeforeMethod
    public void setUp() {
      step("setUp");
    }

    @DataProvider
    public Object[][] rows() {
      return new Object[][] {{"1"}, {"row"}};
    }

    @Test(dataProvider = "rows")
    public void takes(String row) {
      parse(row);
    }
  }

  public static class Heir extends Base {}

  public static class OtherHeir extends Base {}

  public static class Exit {
    @AfterSuite
    public void exit() {
      System.exit(0);
    }

    @Test
    public void fine() {}
  }
}
