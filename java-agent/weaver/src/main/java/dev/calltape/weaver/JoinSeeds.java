package dev.calltape.weaver;

import java.util.BitSet;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Keeps the inferring verifier from loading classes that it would not load without probes, and that
 * may belong to a missing library.
 *
 * <p>Where two paths join, it loads the classes of any two references in the same place, to find
 * their common superclass. Probes add two joins: the one exit that all returns lead to, and the
 * handler for throws. So a branch that never runs gets to each first, with the declared type as its
 * result and with integers in the locals that change. Nothing is loaded to merge with those.
 */
final class JoinSeeds extends MethodVisitor {
  private final WovenMethod method;
  private final ThisTracker tracker;
  private final Inference.Flow flow;

  /** Those that hold a reference here, or may. */
  private final BitSet filledSlots = new BitSet();

  JoinSeeds(MethodVisitor next, WovenMethod method, ThisTracker tracker, Inference.Flow flow) {
    super(Opcodes.ASM9, next);
    this.method = method;
    this.tracker = tracker;
    this.flow = flow;
    // A constructor's exit needs its receiver.
    filledSlots.set(0, !method.isStatic && !method.isConstructor());
    for (int index = 0; index < method.parameters.length; index++) {
      filledSlots.set(method.slotOf(index), Operands.isReference(method.parameters[index]));
    }
  }

  @Override
  public void visitCode() {
    super.visitCode();
    seed(!method.isConstructor());
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    if (opcode == Opcodes.ASTORE && slot > 0) {
      filledSlots.set(slot);
    }
    super.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean isSuperCall = tracker.wouldInitialise(name);
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (isSuperCall) {
      seed(true);
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + Math.max(1, method.result.getSize()), maxLocals);
  }

  /** The other locals need none, since they are empty on the first path to the handler. */
  private void seed(boolean mayReturn) {
    BitSet changing = (BitSet) filledSlots.clone();
    changing.and(flow.assignedSlots);
    boolean joinsReturns = mayReturn && flow.returns > 1;
    if (changing.isEmpty() && !joinsReturns) {
      return;
    }
    Label onward = new Label();
    mv.visitInsn(Opcodes.ICONST_0);
    mv.visitJumpInsn(Opcodes.IFEQ, onward);
    for (int slot = changing.nextSetBit(0); slot >= 0; slot = changing.nextSetBit(slot + 1)) {
      mv.visitInsn(Opcodes.ICONST_0);
      mv.visitVarInsn(Opcodes.ISTORE, slot);
    }
    if (joinsReturns) {
      pushAny(method.result);
      mv.visitInsn(method.result.getOpcode(Opcodes.IRETURN));
    } else {
      mv.visitInsn(Opcodes.ACONST_NULL);
      mv.visitInsn(Opcodes.ATHROW);
    }
    mv.visitLabel(onward);
  }

  private void pushAny(Type type) {
    switch (type.getSort()) {
      case Type.VOID:
        break;
      case Type.LONG:
        mv.visitInsn(Opcodes.LCONST_0);
        break;
      case Type.FLOAT:
        mv.visitInsn(Opcodes.FCONST_0);
        break;
      case Type.DOUBLE:
        mv.visitInsn(Opcodes.DCONST_0);
        break;
      case Type.ARRAY:
      case Type.OBJECT:
        mv.visitInsn(Opcodes.ACONST_NULL);
        mv.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
        break;
      default:
        mv.visitInsn(Opcodes.ICONST_0);
    }
  }
}
