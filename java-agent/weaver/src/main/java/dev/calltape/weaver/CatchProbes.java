package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Probes the start of each catch and finally block. That tells who caught an exception, and ends
 * the calls whose exit could not be probed.
 */
final class CatchProbes extends BeforeEachInstruction {
  private static final class Block {
    final Label start;
    final Label end;
    final Label handler;
    final boolean isCatch;

    Block(Label start, Label end, Label handler, boolean isCatch) {
      this.start = start;
      this.end = end;
      this.handler = handler;
      this.isCatch = isCatch;
    }
  }

  private final WovenMethod method;
  private final List<Block> blocks = new ArrayList<>();
  private final Set<Label> passed = new HashSet<>();
  private final Set<Label> resumeAt = new HashSet<>();

  /**
   * A frame names an uninitialised object by the label of its {@code new}. A probe must not come
   * between the two.
   */
  private final Map<Label, Label> labelsOfNew = new HashMap<>();

  private @Nullable Label labelHere;
  private boolean catchIsDue;
  private boolean resumeIsDue;
  private boolean hasLocked;

  CatchProbes(MethodVisitor next, WovenMethod method) {
    super(next);
    this.method = method;
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
    blocks.add(new Block(start, end, handler, type != null));
    super.visitTryCatchBlock(start, end, handler, type);
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    if (blocks.isEmpty()) {
      return;
    }
    labelHere = label;
    passed.add(label);
    resumeIsDue |= resumeAt.contains(label);
    boolean isHandler = false;
    boolean isCatch = false;
    Label guardedUntil = null;
    for (Block block : blocks) {
      if (block.handler.equals(label)) {
        isHandler = true;
        isCatch |= block.isCatch;
        guardedUntil =
            passed.contains(block.start) && !passed.contains(block.end) ? block.end : guardedUntil;
      }
    }
    // Until a handler has released its monitor, a call that might throw keeps the JIT from
    // compiling the method.
    if (!isHandler || (hasLocked && (!isCatch || guardedUntil != null))) {
      return;
    }
    if (guardedUntil != null) {
      // A handler that guards its own start would loop for ever on a probe that overflows the
      // stack.
      resumeAt.add(guardedUntil);
    } else {
      catchIsDue = isCatch;
      resumeIsDue = !isCatch;
    }
  }

  @Override
  public void visitFrame(
      int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    super.visitFrame(
        type, localCount, relabel(locals, localCount), stackCount, relabel(stack, stackCount));
  }

  @Override
  public void visitInsn(int opcode) {
    hasLocked |= opcode == Opcodes.MONITORENTER;
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(blocks.isEmpty() ? maxStack : maxStack + 3, maxLocals);
  }

  @Override
  void beforeInstruction(int opcode) {
    if (catchIsDue) {
      mv.visitInsn(Opcodes.DUP);
      mv.visitVarInsn(Opcodes.ILOAD, method.tokenSlot);
      method.pushId(mv, method.siteHere(Site.Kind.CATCH));
      method.callProbe(mv, "caught", "(Ljava/lang/Object;II)V");
    } else if (resumeIsDue) {
      mv.visitVarInsn(Opcodes.ILOAD, method.tokenSlot);
      method.callProbe(mv, "resumed", "(I)V");
    }
    if (opcode == Opcodes.NEW && labelHere != null) {
      mv.visitLabel(labelOfNew(labelHere));
    }
    catchIsDue = false;
    resumeIsDue = false;
    labelHere = null;
  }

  private Object[] relabel(Object[] types, int count) {
    if (blocks.isEmpty()) {
      return types;
    }
    Object[] relabelled = new Object[count];
    for (int index = 0; index < count; index++) {
      relabelled[index] =
          types[index] instanceof Label ? labelOfNew((Label) types[index]) : types[index];
    }
    return relabelled;
  }

  private Label labelOfNew(Label original) {
    Label label = labelsOfNew.get(original);
    if (label == null) {
      label = new Label();
      labelsOfNew.put(original, label);
    }
    return label;
  }
}
