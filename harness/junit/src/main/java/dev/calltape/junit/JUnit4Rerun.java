package dev.calltape.junit;

import java.util.HashSet;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runners.ParentRunner;

/** Narrows a runner of JUnit 4 to a {@link Rerun}. */
final class JUnit4Rerun extends Filter {
  private final Rerun rerun;
  private final Set<Description> needed = new HashSet<>();

  private JUnit4Rerun(Rerun rerun) {
    this.rerun = rerun;
  }

  static void narrow(Object runner, Rerun rerun) {
    JUnit4Rerun filter = new JUnit4Rerun(rerun);
    filter.gather(((ParentRunner<?>) runner).getDescription());
    try {
      ((ParentRunner<?>) runner).filter(filter);
    } catch (NoTestsRemainException ofAnotherClass) {
      // It has dropped its tests all the same, and so runs no set-up either.
    }
  }

  /** Returns whether anything of it is needed. */
  private boolean gather(Description test) {
    boolean holdsIt = false;
    for (Description child : test.getChildren()) {
      holdsIt |= gather(child);
    }
    // A runner need not tell of a test before it runs its class.
    boolean mayAddItLater =
        !holdsIt && test.getMethodName() == null && rerun.isIn(test.getClassName());
    String method = test.isTest() ? JUnit4Listener.methodOf(test) : "";
    if (mayAddItLater || rerun.selects(test.getClassName(), method)) {
      addAll(test);
    } else if (holdsIt) {
      needed.add(test);
    }
    return needed.contains(test);
  }

  private void addAll(Description test) {
    needed.add(test);
    test.getChildren().forEach(this::addAll);
  }

  @Override
  public boolean shouldRun(Description test) {
    return needed.contains(test);
  }

  @Override
  public String describe() {
    return "calltape's option rerun";
  }
}
