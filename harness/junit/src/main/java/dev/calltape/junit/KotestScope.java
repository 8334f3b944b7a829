package dev.calltape.junit;

import dev.calltape.probe.Aside;
import dev.calltape.probe.Harness;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The recording of one of Kotest's specs, containers or tests. Each thread that runs a step of it
 * takes it up for that long. It is a container until it is known to be a test.
 */
final class KotestScope {
  /** A coroutine may go on while its last thread is still on the way out. */
  private static final long PATIENCE_SECONDS = 5;

  /** Null for a spec. */
  final @Nullable Object testCase;

  volatile boolean hasChildren;

  private final Name name;
  private final boolean isLeaf;
  private final Aside aside = new Aside();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile long @Nullable [] test;
  private volatile boolean isFinished;

  private KotestScope(@Nullable Object testCase, Name name, boolean isLeaf) {
    this.testCase = testCase;
    this.name = name;
    this.isLeaf = isLeaf;
  }

  static KotestScope ofSpec(Object reference) throws ReflectiveOperationException {
    Class<?> spec = (Class<?>) require(require(reference, "getKclass"), "getJClass");
    return new KotestScope(null, Name.ofClass(spec.getName()), false);
  }

  static KotestScope ofTest(Object testCase) throws ReflectiveOperationException {
    boolean isLeaf = require(testCase, "getType").toString().equals("Test");
    return new KotestScope(testCase, nameOf(testCase), isLeaf);
  }

  private static Name nameOf(Object testCase) throws ReflectiveOperationException {
    Object name = require(testCase, "getName");
    String text;
    try {
      text = require(name, "getName").toString();
    } catch (NoSuchMethodException kotest5) {
      text = require(name, "getTestName").toString();
    }
    Object prefix = get(name, "getPrefix");
    boolean showsPrefix = prefix != null && require(name, "getDefaultAffixes").equals(true);
    String displayName = showsPrefix ? prefix + text : text;

    String spec = require(testCase, "getSpec").getClass().getName();
    Object parent = get(testCase, "getParent");
    Name outer = parent == null ? null : nameOf(parent);
    String id = outer == null ? "[engine:kotest]/[spec:" + spec + "]" : outer.id;
    String within = outer == null ? "" : outer.around(displayName);
    return new Name(id + "/[test:" + text + "]", displayName, spec, "", within);
  }

  /** Kotest's types differ between its releases, so none is compiled against. */
  static @Nullable Object get(Object owner, String getter) throws ReflectiveOperationException {
    return owner.getClass().getMethod(getter).invoke(owner);
  }

  private static Object require(Object owner, String getter) throws ReflectiveOperationException {
    Object value = get(owner, getter);
    if (value == null) {
      throw new ReflectiveOperationException(getter + " gave null");
    }
    return value;
  }

  /** Returns whether this thread has taken it up now, and so must {@link #leave} it. */
  boolean enter() {
    if (lock.isHeldByCurrentThread() || !awaitLock()) {
      return false;
    }
    aside.exchange();
    Harness.roam();
    return true;
  }

  void leave() {
    aside.exchange();
    lock.unlock();
  }

  /** Kotest interrupts a test that has timed out. */
  private boolean awaitLock() {
    boolean wasInterrupted = Thread.interrupted();
    try {
      return lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      wasInterrupted = true;
      return lock.tryLock();
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void begin() {
    Tests.beginContainer(name);
    Harness.roam();
  }

  /** It is not disabled. */
  void run() {
    if (isLeaf && test == null) {
      test = Tests.begin(name);
    }
  }

  void finish(int outcome, @Nullable Throwable thrown) {
    if (isFinished) {
      return;
    }
    isFinished = true;
    if (test == null && testCase != null && !hasChildren && outcome != Harness.ABORTED) {
      test = Tests.begin(name);
    }
    if (test == null) {
      Tests.endContainer(outcome, thrown);
    } else {
      Tests.end(test, outcome, thrown);
    }
  }
}
