package dev.calltape.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Tidies what the advice writes. It points the delegating calls at the probe, and sizes the stack
 * and the locals, which Byte Buddy does not do once it is told to leave frames alone.
 */
final class AdviceOutput extends MethodVisitor {
  private static final String ADVICE = Type.getInternalName(CallAdvice.class);

  private final WovenMethod method;
  private int maxStack;
  private int maxLocals;

  AdviceOutput(MethodVisitor next, WovenMethod method) {
    super(Opcodes.ASM9, next);
    this.method = method;
  }

  void requireStack(int slots) {
    maxStack = Math.max(maxStack, slots);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    String target = owner.startsWith(ADVICE) ? method.options.probe : owner;
    if (target.equals(method.options.probe)) {
      requireStack(Type.getArgumentsAndReturnSizes(descriptor) >> 2);
    }
    super.visitMethodInsn(opcode, target, name, descriptor, isInterface);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    maxLocals =
        Math.max(maxLocals, slot + (opcode == Opcodes.LSTORE || opcode == Opcodes.DSTORE ? 2 : 1));
    super.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitMaxs(int unknownStack, int unknownLocals) {
    super.visitMaxs(maxStack, maxLocals);
  }
}
