package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Method;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Tells suspend functions from the state machines and the library that run them. */
final class KotlinCoroutines {
  private static final String RUNTIME = "kotlin/coroutines/jvm/internal/";
  private static final String LAMBDA_BODY = "invokeSuspend";
  private static final List<String> BUILDERS = Arrays.asList("launch", "async", "runBlocking");

  private KotlinCoroutines() {}

  static boolean isSuspendLambda(String parent, String method) {
    return parent.startsWith(RUNTIME)
        && parent.endsWith("SuspendLambda")
        && method.equals(LAMBDA_BODY);
  }

  static boolean isSuspendFunction(String descriptor) {
    return descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
  }

  /**
   * Of the library, only what a program calls by name is left: the builders and the public suspend
   * functions.
   */
  static boolean isPlumbing(ClassFile file, Method method) {
    String className = file.name;
    if (!className.startsWith("kotlinx/coroutines/")) {
      return file.parent.startsWith(RUNTIME) && !isSuspendLambda(file.parent, method.name);
    }
    boolean isInner =
        className.contains("__") || className.contains("$") || className.contains("/int");
    boolean isCalledByName =
        (method.access & Opcodes.ACC_PUBLIC) != 0 && !method.name.contains("$") && !isInner;
    return !isCalledByName
        || !(isSuspendFunction(method.descriptor) || BUILDERS.contains(method.name));
  }

  /** Whether a local is one of a state machine's own. */
  static boolean isStateVariable(String name) {
    return name.equals("$continuation") || name.equals("$result") || name.equals("$completion");
  }

  /** Where a state machine keeps its place and its locals, such as {@code L$0}. */
  static boolean isStateField(String name) {
    boolean isLocal =
        name.length() > 2 && isWithin(name.charAt(0), 'A', 'Z') && name.charAt(1) == '$';
    for (int index = 2; isLocal && index < name.length(); index++) {
      isLocal = isWithin(name.charAt(index), '0', '9');
    }
    return isLocal || name.equals("label");
  }

  private static boolean isWithin(char letter, char first, char last) {
    return letter >= first && letter <= last;
  }
}
