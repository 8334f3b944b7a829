package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Lines;
import dev.calltape.weaver.classfile.Method;
import org.objectweb.asm.Opcodes;

/** The methods that Scala's compilers put between a call and the body that it runs. */
final class ScalaForwarders {
  static final String ADAPTED = "$adapted";

  private ScalaForwarders() {}

  static boolean isOne(ClassFile file, Method method, Code code) {
    String name = method.name;
    if ((method.access & Opcodes.ACC_SYNTHETIC) != 0 && name.endsWith(ADAPTED)) {
      return true;
    }
    int call = Forwarding.callOf(code, false);
    if (call < 0) {
      return call == Forwarding.NO_CALL && name.equals("$init$");
    }
    String target = code.nameAt(call);
    boolean isWithinClass = code.ownerAt(call).equals(file.name);
    if (name.contains("$$super$")) {
      return true;
    }
    if ((method.access & Opcodes.ACC_STATIC) != 0) {
      return isWithinClass && isStaticEntry(name, target);
    }
    if (code.opcodeAt(call) == Opcodes.INVOKESTATIC) {
      return isStaticEntry(target, name) && (name.endsWith("$sp") || isMixedIn(file, code));
    }
    return isWithinClass && !name.equals(target) && generic(name).equals(generic(target));
  }

  /** A trait has a static {@code f$} for each {@code f}, through which classes call that. */
  private static boolean isStaticEntry(String entry, String method) {
    return entry.length() == method.length() + 1 && entry.startsWith(method) && entry.endsWith("$");
  }

  /**
   * A written {@code override def f = super.f} has the same code. But the compiler's lies where the
   * class's header begins: on a line of the constructor, or before all of those.
   */
  private static boolean isMixedIn(ClassFile file, Code code) {
    int line = new Lines(code).first();
    int leastOfConstructors = Integer.MAX_VALUE;
    for (Method method : file.methods) {
      if (method.name.startsWith("<") && method.code != null) {
        Lines lines = new Lines(method.code);
        if (lines.has(line)) {
          return true;
        }
        leastOfConstructors = Math.min(leastOfConstructors, lines.least());
      }
    }
    return line < leastOfConstructors && leastOfConstructors != Integer.MAX_VALUE;
  }

  /** Without what specialisation adds, such as {@code $mcII$sp}. */
  private static String generic(String name) {
    int suffix = name.endsWith("$sp") ? name.lastIndexOf("$m") : -1;
    return suffix < 0 ? name : name.substring(0, suffix);
  }
}
