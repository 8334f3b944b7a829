package soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of a package, and writes each one's outcome to the file {@code outcomes}. */
public final class RunSuite implements TestExecutionListener {
  private final Set<String> outcomes = new TreeSet<>();

  public static void main(String[] args) throws IOException {
    RunSuite listener = new RunSuite();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage(args[0]))
                .filters(ClassNameFilter.includeClassNamePatterns(".*Test(\\$.*)?"))
                .build(),
            listener);
    Files.write(Paths.get("outcomes"), listener.outcomes);
    System.exit(0);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest()) {
      outcomes.add(result.getStatus() + " " + test.getUniqueId());
    }
  }
}
