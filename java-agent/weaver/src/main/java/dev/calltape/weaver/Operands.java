package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Pushes a value of any type as {@code (long bits, Object ref)}, without boxing. One half is always
 * a constant.
 */
final class Operands {
  private Operands() {}

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  static void pushBits(Assembler out, Type type, int slot) {
    if (isReference(type) || type.getSort() == Type.VOID) {
      out.instruction(Opcodes.LCONST_0);
    } else {
      out.local(type.getOpcode(Opcodes.ILOAD), slot);
      convertToBits(out, type);
    }
  }

  static void pushReference(Assembler out, Type type, int slot) {
    if (isReference(type)) {
      out.local(Opcodes.ALOAD, slot);
    } else {
      out.instruction(Opcodes.ACONST_NULL);
    }
  }

  /** Turns the primitive on top of the stack into a long. */
  static void convertToBits(Assembler out, Type type) {
    if (type.getSort() == Type.DOUBLE) {
      out.call(Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J");
    } else if (type.getSort() == Type.FLOAT) {
      out.call(Opcodes.INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I");
    }
    if (type.getSize() == 1) {
      out.instruction(Opcodes.I2L);
    }
  }
}
