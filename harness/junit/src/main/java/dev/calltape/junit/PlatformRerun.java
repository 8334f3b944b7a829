package dev.calltape.junit;

import java.util.function.Predicate;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Narrows a run of the JUnit Platform to a {@link Rerun}. It is found by service loading. */
public final class PlatformRerun implements PostDiscoveryFilter {
  @Override
  public FilterResult apply(TestDescriptor test) {
    Rerun rerun = Rerun.ofRunThatBegins();
    return FilterResult.includedIf(rerun == null || isNeeded(test, rerun));
  }

  private static boolean isNeeded(TestDescriptor test, Rerun rerun) {
    // Only TestNG itself knows what a method depends on.
    return test.getUniqueId().toString().contains("[engine:testng]")
        || isOrLiesIn(test, it -> isSelected(it, rerun))
        || isOrLiesIn(test, it -> mayAddItLater(it, rerun));
  }

  private static boolean isOrLiesIn(TestDescriptor test, Predicate<TestDescriptor> kind) {
    return kind.test(test) || test.getParent().filter(it -> isOrLiesIn(it, kind)).isPresent();
  }

  private static boolean isSelected(TestDescriptor test, Rerun rerun) {
    TestSource source = test.getSource().orElse(null);
    if (source instanceof MethodSource) {
      MethodSource method = (MethodSource) source;
      return rerun.selects(method.getClassName(), method.getMethodName());
    }
    return source instanceof ClassSource
        && rerun.selects(((ClassSource) source).getClassName(), "");
  }

  /** An engine need not tell of a test before it runs its class. */
  private static boolean mayAddItLater(TestDescriptor container, Rerun rerun) {
    TestSource source = container.getSource().orElse(null);
    return source instanceof ClassSource
        && rerun.isIn(((ClassSource) source).getClassName())
        && container.getDescendants().stream().noneMatch(it -> isSelected(it, rerun));
  }
}
