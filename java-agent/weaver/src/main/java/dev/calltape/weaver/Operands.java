package dev.calltape.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Pushes a value of any type as {@code (long bits, Object ref)}, without boxing. One half is always
 * a constant.
 */
final class Operands {
  private Operands() {}

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  static void pushBits(MethodVisitor code, Type type, int slot) {
    if (isReference(type) || type.getSort() == Type.VOID) {
      code.visitInsn(Opcodes.LCONST_0);
    } else {
      code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      convertToBits(code, type);
    }
  }

  static void pushReference(MethodVisitor code, Type type, int slot) {
    if (isReference(type)) {
      code.visitVarInsn(Opcodes.ALOAD, slot);
    } else {
      code.visitInsn(Opcodes.ACONST_NULL);
    }
  }

  /** A constructor's {@code this} may not be passed anywhere on entry. */
  static void pushReceiver(MethodVisitor code, WovenMethod method) {
    boolean hasReceiver = !method.isStatic && !method.isConstructor();
    pushReference(code, hasReceiver ? Type.getObjectType(method.className) : Type.VOID_TYPE, 0);
  }

  /** Turns the primitive on top of the stack into a long. */
  static void convertToBits(MethodVisitor code, Type type) {
    if (type.getSort() == Type.DOUBLE) {
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    } else if (type.getSort() == Type.FLOAT) {
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
    }
    if (type.getSize() == 1) {
      code.visitInsn(Opcodes.I2L);
    }
  }
}
