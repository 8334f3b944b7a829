package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Method;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Tells the methods of a test class that may be tests from its helpers, whose loops would pay for
 * the probes of their lines.
 */
final class TestMethods {
  private final Set<String> names = new HashSet<>();

  /** Kotest's tests are lambdas. */
  private final boolean isSuspendLambda;

  TestMethods(ClassFile file) {
    isSuspendLambda = KotlinCoroutines.isSuspendLambda(file.parent, "invokeSuspend");
    boolean areAllTests = file.annotation("Lorg/testng/annotations/Test;") != null;
    for (Method method : file.methods) {
      // Any annotation may stand for a framework's. JUnit 3 goes by names.
      if (method.isAnnotated()
          || method.name.startsWith("test")
          || (areAllTests && (method.access & Opcodes.ACC_PUBLIC) != 0)) {
        names.add(method.name);
      }
    }
  }

  boolean mayInclude(Method method) {
    if (!Lambdas.isBody(method)) {
      return !method.name.startsWith("<") && (isSuspendLambda || names.contains(method.name));
    }
    // javac's is lambda$name$0, and Kotlin's name$lambda$0.
    int start = method.name.startsWith("lambda$") ? "lambda$".length() : 0;
    int end = method.name.indexOf('$', start);
    return end > start && names.contains(method.name.substring(start, end));
  }
}
