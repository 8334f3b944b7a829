package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import org.objectweb.asm.Opcodes;

/**
 * The body of a value class's method lies in a static twin, which takes the wrapped value. The
 * methods of a boxed instance only call those.
 */
final class KotlinValueClasses {
  /** It has the {@code init} blocks. */
  static final String CONSTRUCTOR = "constructor-impl";

  private KotlinValueClasses() {}

  static boolean isPlumbing(Method method, Code code) {
    switch (method.name) {
      case "box-impl":
      case "unbox-impl":
      case "equals-impl0":
        return true;
      case CONSTRUCTOR:
        return Forwarding.callOf(code, false) == Forwarding.NO_CALL;
      default:
        return false;
    }
  }

  static boolean forwardsToTwin(ClassFile file, Method method, Code code) {
    if ((method.access & Opcodes.ACC_STATIC) != 0) {
      return false;
    }
    int call = Forwarding.callOf(code, true);
    return call >= 0
        && code.opcodeAt(call) == Opcodes.INVOKESTATIC
        && code.ownerAt(call).equals(file.name)
        && (code.nameAt(call).equals(method.name)
            || code.nameAt(call).startsWith(method.name.concat("-")));
  }
}
