package dev.calltape.junit;

import dev.calltape.probe.Harness;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Records the tests of JUnit 5 and 6, and of any other engine of the JUnit Platform. It is found by
 * service loading.
 */
public final class PlatformListener implements TestExecutionListener {
  /** Newest first: a test may launch a run of its own. */
  static final Deque<PlatformListener> RUNNING = new ConcurrentLinkedDeque<>();

  private final Map<String, Node> started = new ConcurrentHashMap<>();
  private final Map<Thread, Worker> workers = new ConcurrentHashMap<>();

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    Tests.RUNNING_PLATFORMS.incrementAndGet();
    Tests.HEARD_PLATFORMS.incrementAndGet();
    RUNNING.addFirst(this);
  }

  @Override
  public void testPlanExecutionFinished(TestPlan plan) {
    RUNNING.remove(this);
    Tests.RUNNING_PLATFORMS.decrementAndGet();
    workers.clear();
  }

  @Override
  public void executionStarted(TestIdentifier identifier) {
    if (!Tests.ARE_RECORDED) {
      return;
    }
    Node parent = identifier.getParentId().map(started::get).orElse(null);
    Node node = new Node(identifier, parent);
    started.put(node.name.id, node);
    if (parent != null) {
      parent.hasChildren = true;
    }
    if (identifier.getParentId().isPresent() && !node.isHeardElsewhere) {
      worker().start(node);
    }
  }

  @Override
  public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
    Node node = started.remove(identifier.getUniqueId());
    if (node == null) {
      return;
    }
    TestExecutionResult.Status status = result.getStatus();
    int outcome =
        status == TestExecutionResult.Status.SUCCESSFUL
            ? Harness.PASSED
            : status == TestExecutionResult.Status.FAILED ? Harness.FAILED : Harness.ABORTED;
    Throwable thrown = result.getThrowable().orElse(null);
    if (!identifier.getParentId().isPresent()) {
      worker().interrupt();
      worker().turnTo(null);
      failUnlessKnown(node.name, outcome, thrown);
    } else if (!node.isHeardElsewhere) {
      worker().finish(node, outcome, thrown);
    } else if (node.engine.equals("kotest")) {
      // It makes up a test for what a spec throws outside its tests.
      Name name = node.name.className.isEmpty() ? node.name : Name.ofClass(node.name.className);
      failUnlessKnown(name, outcome, thrown);
    }
  }

  private static void failUnlessKnown(Name container, int outcome, @Nullable Throwable thrown) {
    if (outcome == Harness.FAILED && !Failures.isKnown(thrown)) {
      Tests.beginContainer(container);
      Tests.endContainer(outcome, thrown);
    }
  }

  @Nullable Node started(String id) {
    return started.get(id);
  }

  Worker worker() {
    return workers.computeIfAbsent(Thread.currentThread(), thread -> new Worker());
  }
}
