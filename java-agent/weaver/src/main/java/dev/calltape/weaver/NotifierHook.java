package dev.calltape.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Makes a constructor of JUnit 4's {@code RunNotifier} hand over its object, so that a listener can
 * be added.
 */
final class NotifierHook extends MethodVisitor {
  private final String harness;

  NotifierHook(MethodVisitor next, WeavingOptions options) {
    super(Opcodes.ASM9, next);
    harness = options.probe.replace("Probe", "Harness");
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.RETURN) {
      super.visitVarInsn(Opcodes.ALOAD, 0);
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, harness, "notifierCreated", "(Ljava/lang/Object;)V", false);
    }
    super.visitInsn(opcode);
  }
}
