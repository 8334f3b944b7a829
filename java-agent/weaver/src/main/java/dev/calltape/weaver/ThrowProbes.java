package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Instructions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds the handler that reports a throw.
 *
 * <p>Advice has such a handler too, but not for constructors, and its longer code takes a getter
 * past the JIT's limit of 35 bytes for inlining. A constructor gets one handler before its super
 * call and one after.
 */
final class ThrowProbes {
  private static final Type THROWABLE = Type.getObjectType("java/lang/Throwable");

  private final WovenMethod method;
  private final Assembler out;
  private final Frames frames;
  private final @Nullable StepProbes steps;

  /** Each holds the starts and ends of ranges, in turn. */
  private final List<Integer> beforeSuperCall = new ArrayList<>();

  private final List<Integer> ordinary = new ArrayList<>();
  private int rangeStart;
  private int firstPc;

  ThrowProbes(WovenMethod method, Frames frames, @Nullable StepProbes steps) {
    this.steps = steps;
    this.method = method;
    this.frames = frames;
    out = method.out;
  }

  /** Takes the first instruction that the range will hold. */
  void beginRange(int pc) {
    rangeStart = out.position();
    firstPc = pc;
  }

  /** Takes the first instruction that it does not hold. */
  void endRange(int pc, boolean isThisUninitialised) {
    if (mayThrowBefore(pc)) {
      List<Integer> ranges = isThisUninitialised ? beforeSuperCall : ordinary;
      ranges.add(rangeStart);
      ranges.add(out.position());
    }
  }

  /** Added last, they rank behind the method's own. */
  void addHandlers() {
    addHandler(beforeSuperCall, true);
    addHandler(ordinary, false);
  }

  /** Most constructors only push arguments before their super call, and need no handler there. */
  private boolean mayThrowBefore(int end) {
    for (int pc = firstPc; pc < end; pc = method.code.after(pc)) {
      if (!Instructions.isPlainPush(method.code.opcodeAt(pc))) {
        return true;
      }
    }
    return false;
  }

  private void addHandler(List<Integer> ranges, boolean isThisUninitialised) {
    if (ranges.isEmpty()) {
      return;
    }
    for (int index = 0; index < ranges.size(); index += 2) {
      method.editor.handlers.addFinally(ranges.get(index), ranges.get(index + 1), out.position());
    }
    frames.add(out.position(), THROWABLE, isThisUninitialised);
    out.requireStack(3);
    if (steps != null) {
      steps.beforeThrow();
    }
    out.instruction(Opcodes.DUP);
    out.local(Opcodes.ILOAD, method.tokenSlot);
    method.callProbe("threw", "(Ljava/lang/Object;I)V");
    out.instruction(Opcodes.ATHROW);
  }
}
