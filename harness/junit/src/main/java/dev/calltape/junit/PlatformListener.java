package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Records the tests of JUnit 5 and 6, and of any other engine of the JUnit Platform. It is found by
 * service loading.
 */
public final class PlatformListener implements TestExecutionListener {
  private final Map<String, long[]> running = new ConcurrentHashMap<>();
  private final Map<String, TestIdentifier> containers = new ConcurrentHashMap<>();

  private final Map<Thread, String> openContainers = new ConcurrentHashMap<>();

  /** By thread: the container whose start was the last thing to happen there. */
  private final Map<Thread, String> settingUp = new ConcurrentHashMap<>();

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    Tests.RUNNING_PLATFORMS.incrementAndGet();
    Tests.HEARD_PLATFORMS.incrementAndGet();
  }

  @Override
  public void testPlanExecutionFinished(TestPlan plan) {
    Tests.RUNNING_PLATFORMS.decrementAndGet();
  }

  @Override
  public void executionStarted(TestIdentifier node) {
    if (!Tests.ARE_RECORDED || !node.getParentId().isPresent()) {
      return;
    }
    String id = node.getUniqueId();
    String container = settingUp.remove(Thread.currentThread());
    // In a parallel run, a thread that has set one class up may go on with another.
    if (container != null && !id.startsWith(container)) {
      Tests.endContainer(Harness.PASSED, null);
    }
    if (!node.isTest()) {
      containers.put(id, node);
      settingUp.put(Thread.currentThread(), id);
      beginContainer(node);
      return;
    }
    TestSource source = sourceOf(node);
    String method = source instanceof MethodSource ? ((MethodSource) source).getMethodName() : "";
    running.put(id, Tests.begin(id, node.getDisplayName(), classOf(node), method));
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    if (!Tests.ARE_RECORDED) {
      return;
    }
    TestExecutionResult.Status status = result.getStatus();
    int outcome =
        status == TestExecutionResult.Status.SUCCESSFUL
            ? Harness.PASSED
            : status == TestExecutionResult.Status.FAILED ? Harness.FAILED : Harness.ABORTED;
    Throwable thrown = result.getThrowable().orElse(null);
    if (!node.getParentId().isPresent()) {
      // An engine has no container, unless it fails.
      if (outcome == Harness.FAILED) {
        beginContainer(node);
        Tests.endContainer(outcome, thrown);
      }
      return;
    }
    settingUp.remove(Thread.currentThread());
    if (node.isTest()) {
      openContainers.remove(Thread.currentThread());
      Tests.end(running.remove(node.getUniqueId()), outcome, thrown);
    } else {
      // While it waited for its tests, this thread may have run those of another class.
      if (!node.getUniqueId().equals(openContainers.get(Thread.currentThread()))) {
        Tests.endContainer(Harness.PASSED, null);
        beginContainer(node);
      }
      containers.remove(node.getUniqueId());
      openContainers.remove(Thread.currentThread());
      Tests.endContainer(outcome, thrown);
    }
    node.getParentId().map(containers::get).ifPresent(this::beginContainer);
  }

  private void beginContainer(TestIdentifier container) {
    openContainers.put(Thread.currentThread(), container.getUniqueId());
    Tests.beginContainer(container.getUniqueId(), container.getDisplayName(), classOf(container));
  }

  private String classOf(TestIdentifier node) {
    TestSource source = sourceOf(node);
    return source instanceof MethodSource
        ? ((MethodSource) source).getClassName()
        : source instanceof ClassSource ? ((ClassSource) source).getClassName() : "";
  }

  /** A dynamic test may have none of its own. */
  private @Nullable TestSource sourceOf(TestIdentifier node) {
    TestSource source = node.getSource().orElse(null);
    return source != null
        ? source
        : node.getParentId().map(containers::get).map(this::sourceOf).orElse(null);
  }
}
