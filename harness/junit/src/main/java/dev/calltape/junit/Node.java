package dev.calltape.junit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** An engine, container or test of the JUnit Platform that has started. */
final class Node {
  /** A suite has engines of its own. */
  private static final Pattern ENGINE = Pattern.compile("(?:^|/)\\[engine:([^/]*)]$");

  final @Nullable Node parent;
  final Name name;
  final TestDescriptor.Type type;
  final String engine;
  final boolean isEngine;

  /** Another listener records it. */
  final boolean isHeardElsewhere;

  /** The containers above it are no part of its tests' names. */
  final boolean isClass;

  volatile boolean hasChildren;
  volatile @Nullable RunningTest test;

  /** The test that its thread was running when it started. */
  volatile @Nullable RunningTest interrupted;

  Node(TestIdentifier identifier, @Nullable Node parent) {
    this.parent = parent;
    type = identifier.getType();
    Matcher engineId = ENGINE.matcher(identifier.getUniqueId());
    isEngine = engineId.find();
    engine = isEngine ? engineId.group(1) : parent == null ? "" : parent.engine;

    // A dynamic test has no source, or any file as one.
    Node outer = isEngine || parent == null || parent.isEngine ? null : parent;
    String className = outer == null ? "" : outer.name.className;
    String method = outer == null ? "" : outer.name.method;
    TestSource source = identifier.getSource().orElse(null);
    isClass = source instanceof ClassSource && !classOf(source).equals(className);
    if (source instanceof MethodSource) {
      className = ((MethodSource) source).getClassName();
      method = ((MethodSource) source).getMethodName();
    } else if (source instanceof ClassSource) {
      className = classOf(source);
      method = "";
    }
    String displayName = identifier.getDisplayName();
    String within =
        outer == null ? "" : outer.isClass ? outer.name.within : outer.name.around(displayName);
    name = new Name(identifier.getUniqueId(), displayName, className, method, within);

    isHeardElsewhere =
        !isEngine
            && (engine.equals("testng")
                || (engine.equals("kotest") && KotestListener.hears(outer == null)));
  }

  private static String classOf(TestSource source) {
    return ((ClassSource) source).getClassName();
  }

  boolean isWithin(Node container) {
    return parent != null && (parent.equals(container) || parent.isWithin(container));
  }
}
