package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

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

  /** Each holds the starts and ends of ranges, in turn. */
  private final List<Integer> beforeSuperCall = new ArrayList<>();

  private final List<Integer> ordinary = new ArrayList<>();
  private int rangeStart;

  ThrowProbes(WovenMethod method, Frames frames) {
    this.method = method;
    this.frames = frames;
    out = method.out;
  }

  void beginRange() {
    rangeStart = out.position();
  }

  void endRange(boolean isThisUninitialised) {
    if (out.position() > rangeStart) {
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

  private void addHandler(List<Integer> ranges, boolean isThisUninitialised) {
    if (ranges.isEmpty()) {
      return;
    }
    for (int index = 0; index < ranges.size(); index += 2) {
      method.editor.handlers.addFinally(ranges.get(index), ranges.get(index + 1), out.position());
    }
    frames.add(out.position(), THROWABLE, isThisUninitialised);
    out.requireStack(3);
    out.instruction(Opcodes.DUP);
    out.local(Opcodes.ILOAD, method.tokenSlot);
    method.callProbe("threw", "(Ljava/lang/Object;I)V");
    out.instruction(Opcodes.ATHROW);
  }
}
