package programs.frameworks;

import org.testng.annotations.Test;

/** Not among {@link RerunCases}, since TestNG 7 finds no dependency within a nested class. */
public class TestNgChainCases {
  @Test
  public void first() {}

  @Test(dependsOnMethods = "first")
  public void second() {
    RerunCases.spendAndFail();
  }
}
