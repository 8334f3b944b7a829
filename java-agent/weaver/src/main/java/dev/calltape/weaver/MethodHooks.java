package dev.calltape.weaver;

import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts one method's hooks in their places. They take no local, so the method's frames stay as they
 * are.
 */
final class MethodHooks extends MethodVisitor {
  private static final int MOST_OPERANDS = 3;

  private final List<Hook> hooks;
  private final List<Type> locals;
  private final boolean hasFrames;
  private final Label body = new Label();

  MethodHooks(MethodVisitor next, List<Hook> hooks, List<Type> locals, boolean hasFrames) {
    super(Opcodes.ASM9, next);
    this.hooks = hooks;
    this.locals = locals;
    this.hasFrames = hasFrames;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    emit("entry");
    super.visitLabel(body);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      emit("return");
      emit("exit");
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    emit("before:" + name);
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    emit("after:" + name);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    for (Hook hook : hooks) {
      if (hook.place.equals("exit") || hook.place.equals("throw")) {
        addHandler(hook);
      }
    }
    super.visitMaxs(maxStack + MOST_OPERANDS, maxLocals);
  }

  /** Its frame has only the locals up to the one that the hook passes. */
  private void addHandler(Hook hook) {
    Label handler = new Label();
    super.visitLabel(handler);
    super.visitTryCatchBlock(body, handler, handler, null);
    if (hasFrames) {
      Object[] objects = new Object[hook.lastSlot() + 1];
      Arrays.fill(objects, "java/lang/Object");
      super.visitFrame(
          Opcodes.F_NEW, objects.length, objects, 1, new Object[] {"java/lang/Throwable"});
    }
    hook.emit(mv, locals, 0);
    super.visitInsn(Opcodes.ATHROW);
  }

  private void emit(String place) {
    for (Hook hook : hooks) {
      if (hook.place.equals(place)) {
        hook.emit(mv, locals, 0);
      }
    }
  }
}
