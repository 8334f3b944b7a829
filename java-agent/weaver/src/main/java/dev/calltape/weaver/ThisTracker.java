package dev.calltape.weaver;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Knows whether a constructor has called {@code super(…)} or {@code this(…)} yet. That need not be
 * its first {@code <init>} call, and there may be several on different branches.
 */
final class ThisTracker extends MethodVisitor {
  private final boolean isConstructor;
  private boolean isUninitialised;

  /** Objects made with {@code new} whose constructors have not been called. */
  private int pendingObjects;

  ThisTracker(MethodVisitor next, WovenMethod method) {
    super(Opcodes.ASM9, next);
    isConstructor = method.isConstructor();
    isUninitialised = isConstructor;
  }

  boolean isUninitialised() {
    return isUninitialised;
  }

  /** Whether a call of this method, if it came next, would initialise {@code this}. */
  boolean wouldInitialise(String methodName) {
    return isConstructor && pendingObjects == 0 && methodName.equals("<init>");
  }

  @Override
  public void visitFrame(
      int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    if (isConstructor) {
      Set<Object> types = new HashSet<>(Arrays.asList(locals).subList(0, localCount));
      types.addAll(Arrays.asList(stack).subList(0, stackCount));
      isUninitialised = types.contains(Opcodes.UNINITIALIZED_THIS);
      pendingObjects = 0;
      for (Object held : types) {
        pendingObjects += held instanceof Label ? 1 : 0;
      }
    }
    super.visitFrame(type, localCount, locals, stackCount, stack);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    pendingObjects += opcode == Opcodes.NEW ? 1 : 0;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (wouldInitialise(name)) {
      if (!isUninitialised) {
        throw new IllegalStateException(
            "it has several super calls and no stack map frames to tell them apart");
      }
      isUninitialised = false;
    } else if (name.equals("<init>")) {
      pendingObjects--;
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }
}
