package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Instructions;
import dev.calltape.weaver.classfile.Method;
import org.objectweb.asm.Opcodes;

/**
 * Tells the classes that the JVM verifies by inferring types: those for Java 5 or older, and those
 * for Java 6 with a method that lacks its stack map frames.
 */
final class Inference {
  private Inference() {}

  static boolean isUsedFor(ClassFile file) {
    if (file.version != Opcodes.V1_6) {
      return file.version < Opcodes.V1_6;
    }
    for (Method method : file.methods) {
      if (method.code != null && defeatsFrames(method.code)) {
        return true;
      }
    }
    return false;
  }

  private static boolean defeatsFrames(Code code) {
    boolean branches = code.handlers.length > 0;
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      if (Instructions.callsSubroutine(code.opcodeAt(pc))) {
        return true;
      }
      branches |= Instructions.isBranch(code.opcodeAt(pc));
    }
    return branches && !code.hasFrames();
  }
}
