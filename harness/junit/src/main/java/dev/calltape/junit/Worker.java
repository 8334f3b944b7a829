package dev.calltape.junit;

import dev.calltape.probe.Harness;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestDescriptor;

/**
 * What one thread is recording for one run of the JUnit Platform: a test, a container or nothing.
 */
final class Worker {
  private @Nullable RunningTest test;
  private @Nullable Node container;

  /**
   * Only what has children is known to be a container, so one that may be either begins as that.
   */
  void start(Node node) {
    RunningTest interrupted = interrupt();
    node.interrupted = interrupted;
    if (container != null && !node.isWithin(container)) {
      leaveContainer();
    }
    if (node.type == TestDescriptor.Type.TEST) {
      container = null;
      test = new RunningTest(node.name, interrupted);
      node.test = test;
    } else {
      container = node;
      Tests.beginContainer(node.name);
    }
  }

  void finish(Node node, int outcome, @Nullable Throwable thrown) {
    RunningTest finished = node.test;
    if (finished == null) {
      RunningTest interrupted = interrupt();
      finishContainer(node, outcome, thrown);
      returnTo(interrupted != null ? interrupted : node.interrupted, node.parent);
    } else if (finished.finish(outcome, thrown)) {
      test = null;
      returnTo(finished.interrupted, node.parent);
    }
  }

  private void finishContainer(Node node, int outcome, @Nullable Throwable thrown) {
    turnTo(node);
    container = null;
    if (node.type.isTest() && !node.hasChildren) {
      Tests.end(Tests.begin(node.name), outcome, thrown);
    } else {
      Tests.endContainer(outcome, thrown);
    }
  }

  /** Puts the running test aside, and returns it. */
  @Nullable RunningTest interrupt() {
    RunningTest interrupted = test;
    test = null;
    if (interrupted != null) {
      interrupted.pause();
    }
    return interrupted;
  }

  /** Goes on with the latest interrupted test that has not finished, or else with the container. */
  void returnTo(@Nullable RunningTest interrupted, @Nullable Node otherwise) {
    for (RunningTest next = interrupted; next != null; next = next.interrupted) {
      leaveContainer();
      if (next.resume()) {
        test = next;
        return;
      }
    }
    turnTo(otherwise);
  }

  /** An engine has no container, nor has a test whose children run on another thread. */
  void turnTo(@Nullable Node node) {
    if (test != null || (node != null && node.equals(container))) {
      return;
    }
    boolean hasContainer =
        node != null && node.parent != null && node.test == null && !node.isHeardElsewhere;
    if (node == null || !hasContainer || container == null || !node.isWithin(container)) {
      leaveContainer();
    }
    if (node != null && hasContainer) {
      container = node;
      Tests.beginContainer(node.name);
    }
  }

  /**
   * The same, for the sake of one of its children. What a class has run so far is not that one's.
   */
  void turnToChildOf(Node parent) {
    if (test == null && container != null && container.isClass) {
      leaveContainer();
    }
    turnTo(parent);
  }

  private void leaveContainer() {
    if (container != null) {
      container = null;
      Tests.endContainer(Harness.PASSED, null);
    }
  }
}
