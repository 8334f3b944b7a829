package dev.calltape.weaver;

import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Lets a visitor add code after a label's line number and frame, just ahead of the instruction. */
abstract class BeforeEachInstruction extends MethodVisitor {
  BeforeEachInstruction(@Nullable MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  abstract void beforeInstruction(int opcode);

  @Override
  public void visitInsn(int opcode) {
    beforeInstruction(opcode);
    super.visitInsn(opcode);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    beforeInstruction(opcode);
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    beforeInstruction(opcode);
    super.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    beforeInstruction(opcode);
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    beforeInstruction(opcode);
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    beforeInstruction(opcode);
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    beforeInstruction(Opcodes.INVOKEDYNAMIC);
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    beforeInstruction(opcode);
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitLdcInsn(Object constant) {
    beforeInstruction(Opcodes.LDC);
    super.visitLdcInsn(constant);
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    beforeInstruction(Opcodes.IINC);
    super.visitIincInsn(slot, increment);
  }

  @Override
  public void visitTableSwitchInsn(int least, int most, Label otherwise, Label... targets) {
    beforeInstruction(Opcodes.TABLESWITCH);
    super.visitTableSwitchInsn(least, most, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    beforeInstruction(Opcodes.LOOKUPSWITCH);
    super.visitLookupSwitchInsn(otherwise, keys, targets);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    beforeInstruction(Opcodes.MULTIANEWARRAY);
    super.visitMultiANewArrayInsn(descriptor, dimensions);
  }
}
