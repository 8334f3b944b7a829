package dev.calltape.weaver.advice;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Writes down what delegating advice emits, as calls of the weaver's {@code AdviceSteps}. */
final class Transcript extends MethodVisitor {
  private static final String STEP = "step";
  private static final String BODY = "body";

  final List<String> entry = new ArrayList<>();
  final List<String> exit = new ArrayList<>();
  private List<String> steps = entry;
  private boolean isInBody;

  Transcript() {
    super(Opcodes.ASM9);
  }

  /** A step passes through Byte Buddy as a call, so that its count of the stack stays right. */
  static void push(MethodVisitor code, Class<?> type, String step) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, STEP, step, "()" + Type.getDescriptor(type), false);
  }

  /** What stands for the method's own code. */
  static void writeBody(MethodVisitor code, Type result) {
    code.visitCode();
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BODY, BODY, Type.getMethodDescriptor(result), false);
    code.visitInsn(result.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(result.getSize(), 0);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (owner.equals(BODY)) {
      isInBody = true;
    } else if (owner.equals(STEP)) {
      steps.add(name);
    } else {
      // ASM counts a receiver.
      int slots = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
      steps.add("callProbe(\"" + name + "\", \"" + descriptor + "\", " + slots + ")");
    }
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    steps.add("local(" + opcode + ", " + slot + ")");
  }

  /** Byte Buddy's {@code nop}s keep its frames apart, and the weaver writes its own frames. */
  @Override
  public void visitInsn(int opcode) {
    if (opcode != Opcodes.NOP) {
      steps.add("instruction(" + opcode + ")");
    }
  }

  /** The body's return has become a jump to the exit. */
  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (!isInBody) {
      throw new IllegalStateException("the weaver cannot replay advice that branches");
    }
    isInBody = false;
    steps = exit;
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
    throw new IllegalStateException("the weaver cannot replay advice that catches");
  }
}
