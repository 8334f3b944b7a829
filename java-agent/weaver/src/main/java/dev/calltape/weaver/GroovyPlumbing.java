package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import org.objectweb.asm.Opcodes;

/** The methods that Groovy's compiler adds to a class so that its runtime can dispatch calls. */
final class GroovyPlumbing {
  private GroovyPlumbing() {}

  /** The runtime reads its compiler's annotations on each method, through proxies of the JDK. */
  static boolean isProxyOfAnnotation(ClassFile file) {
    return file.parent.equals("java/lang/reflect/Proxy")
        && (file.firstInterface().startsWith("groovy/transform/")
            || file.firstInterface().startsWith("org/codehaus/groovy/transform/"));
  }

  static boolean isOne(ClassFile file, Method method) {
    String name = method.name;
    if ((method.access & Opcodes.ACC_SYNTHETIC) != 0) {
      return name.startsWith("this$")
          || name.startsWith("super$")
          || name.startsWith("pfaccess$")
          || name.startsWith("__$")
          || name.contains("trait$super$")
          || name.equals("methodMissing")
          || name.equals("propertyMissing")
          || name.endsWith("etMetaClass");
    }
    return isGenerated(method) && (name.endsWith("etMetaClass") || fillsInDefaults(file, method));
  }

  /** Takes an instruction that names a field. */
  static boolean isField(Code code, int pc) {
    String name = code.nameAt(pc);
    return name.startsWith("__$")
        || (name.equals("metaClass") && code.descriptorAt(pc).equals("Lgroovy/lang/MetaClass;"));
  }

  /** Such an overload calls the one that was written. A closure has one for its {@code it}. */
  private static boolean fillsInDefaults(ClassFile file, Method generated) {
    for (Method method : file.methods) {
      if (method.name.equals(generated.name) && !isGenerated(method)) {
        return generated.code != null && callsNamesake(file, generated.name, generated.code);
      }
    }
    return false;
  }

  private static boolean callsNamesake(ClassFile file, String name, Code code) {
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      int opcode = code.opcodeAt(pc);
      boolean isCall = opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE;
      if (isCall && code.nameAt(pc).equals(name) && code.ownerAt(pc).equals(file.name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isGenerated(Method method) {
    return method.annotation("Lgroovy/transform/Generated;") != null;
  }
}
