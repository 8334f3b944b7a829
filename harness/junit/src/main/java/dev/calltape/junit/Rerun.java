package dev.calltape.junit;

import dev.calltape.probe.Harness;
import org.jspecify.annotations.Nullable;

/**
 * The test that the option {@code rerun} names. A build tool's selectors know other names than the
 * listeners do, and override its includes, so each framework is narrowed here in the JVM.
 */
final class Rerun {
  private static final @Nullable Rerun ASKED = asked();

  private final String className;

  /** Empty for the whole class. */
  private final String method;

  private Rerun(String className, String method) {
    this.className = className;
    this.method = method;
  }

  /** Null if all tests are to run, as are those of a run that a test launches. */
  static @Nullable Rerun ofRunThatBegins() {
    return Tests.isInTest() ? null : ASKED;
  }

  boolean isIn(String className) {
    return this.className.equals(className);
  }

  boolean selects(String className, String method) {
    return isIn(className) && (this.method.isEmpty() || this.method.equals(method));
  }

  private static @Nullable Rerun asked() {
    try {
      String both = Tests.ARE_RECORDED ? Harness.rerun() : null;
      int end = both == null ? 0 : both.indexOf('\0');
      return both == null ? null : new Rerun(both.substring(0, end), both.substring(end + 1));
    } catch (LinkageError olderAgent) {
      return null;
    }
  }
}
