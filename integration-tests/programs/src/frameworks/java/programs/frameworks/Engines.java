package programs.frameworks;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the classes of this package that its arguments name, on any engine of the JUnit Platform. It
 * prints the verdict on each test that has none within it.
 */
public final class Engines implements TestExecutionListener {
  private final Set<String> parents = ConcurrentHashMap.newKeySet();

  public static void main(String[] names) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (String name : names) {
      request.selectors(DiscoverySelectors.selectClass("programs.frameworks." + name));
    }
    LauncherFactory.create().execute(request.build(), new Engines());
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    node.getParentId().ifPresent(parents::add);
    if (node.isTest() && !parents.contains(node.getUniqueId())) {
      System.out.println("verdict " + result.getStatus());
    }
  }
}
