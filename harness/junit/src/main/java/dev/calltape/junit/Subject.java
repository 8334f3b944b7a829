package dev.calltape.junit;

import org.jspecify.annotations.Nullable;
import org.junit.runners.ParentRunner;
import org.testng.ITestNGMethod;
import org.testng.TestNG;

/**
 * What a stage of a run is about. A framework's types are touched only once the name of the
 * subject's class shows that it is there.
 */
final class Subject {
  private final @Nullable Object value;

  Subject(@Nullable Object value) {
    this.value = value;
  }

  boolean isTestNg() {
    return isA("org.testng.TestNG");
  }

  boolean isTestNgMethod() {
    return isA("org.testng.ITestNGMethod");
  }

  boolean isParentRunner() {
    return isA("org.junit.runners.ParentRunner");
  }

  boolean isPlatformLauncher() {
    return isA("org.junit.platform.launcher.Launcher");
  }

  /** By the framework's own result, where it keeps one. */
  boolean hasFailed() {
    return value != null && isTestNg() && ((TestNG) value).hasFailure();
  }

  /** Null if it is about no single class. */
  @Nullable String testClass() {
    if (value == null || value instanceof String) {
      return (String) value;
    } else if (value instanceof Class) {
      return ((Class<?>) value).getName();
    } else if (isParentRunner()) {
      Class<?> type = ((ParentRunner<?>) value).getTestClass().getJavaClass();
      return type == null ? null : type.getName();
    } else if (isTestNgMethod()) {
      return TestNgListener.classOf((ITestNGMethod) value);
    } else if (isA("org.gradle.api.internal.tasks.testing.ClassTestDefinition")) {
      try {
        return (String) value.getClass().getMethod("getTestClassName").invoke(value);
      } catch (ReflectiveOperationException otherGradle) {
        return null;
      }
    }
    return null;
  }

  private boolean isA(String name) {
    return value != null && isSubtype(value.getClass(), name);
  }

  private static boolean isSubtype(@Nullable Class<?> type, String name) {
    if (type == null) {
      return false;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (isSubtype(implemented, name)) {
        return true;
      }
    }
    return type.getName().equals(name) || isSubtype(type.getSuperclass(), name);
  }
}
