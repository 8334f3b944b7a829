package checks;

import org.junit.runner.Description;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.notification.RunNotifier;

/** Its runner tells no listener of its failure. */
@RunWith(BrokenRunnerTest.BrokenRunner.class)
public class BrokenRunnerTest {
  public static class BrokenRunner extends Runner {
    private final Class<?> type;

    public BrokenRunner(Class<?> type) {
      this.type = type;
    }

    @Override
    public Description getDescription() {
      return Description.createTestDescription(type, "any");
    }

    @Override
    public void run(RunNotifier notifier) {
      throw new IllegalStateException("no server");
    }
  }
}
