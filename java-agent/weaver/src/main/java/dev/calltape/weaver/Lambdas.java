package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Method;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Counts what the lambdas of a class capture. A body may come before or after its creation. */
final class Lambdas {
  private final String className;

  /** Both by name and descriptor. */
  private final Map<String, Site> bodies = new HashMap<>();

  private final Map<String, Integer> capturedCounts = new HashMap<>();

  Lambdas(String className) {
    this.className = className;
  }

  /** As the compilers of Java, Kotlin and Scala name them. */
  static boolean isBody(Method method) {
    String name = method.name;
    boolean isNamedSo =
        name.startsWith("lambda$") || name.contains("$lambda") || name.startsWith("$anonfun$");
    return isNamedSo && (method.access & Opcodes.ACC_BRIDGE) == 0;
  }

  void addBody(Method body, Site site) {
    bodies.put(body.key(), site);
  }

  /** Takes the method that is to be called, and the descriptor of the invokedynamic. */
  void addCreation(Handle body, String descriptor) {
    if (body.getOwner().equals(className)) {
      int receivers = body.getTag() == Opcodes.H_INVOKESTATIC ? 0 : 1;
      capturedCounts.put(keyOf(body), Math.max(0, Type.getArgumentCount(descriptor) - receivers));
    }
  }

  void completeSites() {
    for (Map.Entry<String, Site> body : bodies.entrySet()) {
      Site site = body.getValue();
      int throughAdapter = capturedCounts.getOrDefault(site.method, 0);
      site.captured = capturedCounts.getOrDefault(body.getKey(), throughAdapter);
    }
  }

  /** Scala's adapter has another descriptor than the body that it calls, whose name is unique. */
  private static String keyOf(Handle body) {
    String name = body.getName();
    return name.endsWith(ScalaForwarders.ADAPTED)
        ? name.substring(0, name.length() - ScalaForwarders.ADAPTED.length())
        : name.concat(body.getDesc());
  }
}
