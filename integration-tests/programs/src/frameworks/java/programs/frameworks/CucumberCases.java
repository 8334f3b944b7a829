package programs.frameworks;

import io.cucumber.java.Before;
import io.cucumber.java.en.Given;
import org.junit.platform.suite.api.ConfigurationParameter;
import org.junit.platform.suite.api.IncludeEngines;
import org.junit.platform.suite.api.SelectClasspathResource;
import org.junit.platform.suite.api.Suite;

/** For {@link Engines}. */
@Suite
@IncludeEngines("cucumber")
@SelectClasspathResource("prices.feature")
@ConfigurationParameter(key = "cucumber.glue", value = "programs.frameworks")
public final class CucumberCases {
  @Before
  public void setUp() {
    Cases.step("setUp");
  }

  @Given("the price {word}")
  public void price(String text) {
    Cases.parse(text);
  }
}
