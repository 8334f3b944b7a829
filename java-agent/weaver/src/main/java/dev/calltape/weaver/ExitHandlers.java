package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Completes what the advice wrote: it adds the handler that reports a throw, and the stack map
 * frames.
 *
 * <p>Advice has such a handler too, but not for constructors, and its longer code takes a getter
 * past the JIT's limit of 35 bytes for inlining. A constructor gets one handler before its super
 * call and one after; the verifier lets none cover the call itself.
 */
final class ExitHandlers extends MethodVisitor {
  private static final String THROWABLE = "java/lang/Throwable";

  private enum Part {
    ENTRY,
    BODY,
    BODY_ENDED,
    RETURN
  }

  private final ThisTracker tracker;
  private final WovenMethod method;
  private final Frames frames;

  /** Each holds the starts and ends of ranges, in turn. */
  private final List<Label> beforeSuperCall = new ArrayList<>();

  private final List<Label> ordinary = new ArrayList<>();
  private Label rangeStart = new Label();
  private Part part = Part.ENTRY;

  ExitHandlers(ThisTracker next, WovenMethod method) {
    super(Opcodes.ASM9, next);
    tracker = next;
    this.method = method;
    frames = new Frames(method);
  }

  /** The next label is the one that the advice has turned each return into a jump to. */
  void endBody() {
    if (method.isConstructor() && !frames.keepsReceiver()) {
      throw new IllegalStateException("it overwrites the local that holds this");
    }
    endRange(tracker.isUninitialised());
    part = Part.BODY_ENDED;
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    super.visitVarInsn(opcode, slot);
    if (part == Part.ENTRY && slot == method.tokenSlot) {
      part = Part.BODY;
      rangeStart = here();
    } else if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
      frames.stored(opcode, slot);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean isSuperCall = tracker.wouldInitialise(name);
    if (isSuperCall) {
      endRange(true);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (isSuperCall) {
      rangeStart = here();
    }
  }

  @Override
  public void visitFrame(
      int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    boolean wasUninitialised = tracker.isUninitialised();
    Object[] extended = frames.extend(locals, localCount);
    super.visitFrame(type, extended.length, extended, stackCount, stack);
    if (tracker.isUninitialised() != wasUninitialised) {
      endRange(wasUninitialised);
    }
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    if (part == Part.BODY_ENDED) {
      part = Part.RETURN;
      addFrame(
          false,
          method.result.getSize() == 0
              ? new Object[0]
              : new Object[] {Frames.typeOf(method.result)});
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    addHandler(beforeSuperCall, true);
    addHandler(ordinary, false);
    super.visitMaxs(maxStack, maxLocals);
  }

  private void endRange(boolean isThisUninitialised) {
    Label end = here();
    if (end.getOffset() > rangeStart.getOffset()) {
      List<Label> ranges = isThisUninitialised ? beforeSuperCall : ordinary;
      ranges.add(rangeStart);
      ranges.add(end);
    }
    rangeStart = end;
  }

  /**
   * Added last, its ranges come after the method's own in the exception table, and so rank behind
   * them.
   */
  private void addHandler(List<Label> ranges, boolean isThisUninitialised) {
    if (ranges.isEmpty()) {
      return;
    }
    Label handler = here();
    for (int index = 0; index < ranges.size(); index += 2) {
      mv.visitTryCatchBlock(ranges.get(index), ranges.get(index + 1), handler, null);
    }
    addFrame(isThisUninitialised, new Object[] {THROWABLE});
    mv.visitInsn(Opcodes.DUP);
    mv.visitVarInsn(Opcodes.ILOAD, method.tokenSlot);
    method.callProbe(mv, "threw", "(Ljava/lang/Object;I)V");
    mv.visitInsn(Opcodes.ATHROW);
  }

  private void addFrame(boolean isThisUninitialised, Object[] stack) {
    if (!method.isInferred) {
      Object[] locals = frames.throughout(isThisUninitialised);
      mv.visitFrame(Opcodes.F_NEW, locals.length, locals, stack.length, stack);
    }
  }

  private Label here() {
    Label label = new Label();
    mv.visitLabel(label);
    return label;
  }
}
