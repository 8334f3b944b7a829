package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Handler;
import java.util.BitSet;
import org.objectweb.asm.Opcodes;

/** Probes the start of each line of a method that may be a test. */
final class LineProbes {
  private static final int EXTRA_STACK = 3;

  private final WovenMethod method;
  private final CallProbes calls;

  /** By pc. */
  private final BitSet starts;

  LineProbes(WovenMethod method, CallProbes calls) {
    this.method = method;
    this.calls = calls;
    starts = method.lines.starts();
    // A handler that guards itself releases a monitor. See CatchProbes for why no call belongs
    // there.
    for (Handler handler : method.code.handlers) {
      if (handler.start <= handler.target && handler.target < handler.end) {
        starts.clear(handler.target, handler.end);
      }
    }
    method.requireExtraStack(EXTRA_STACK);
  }

  boolean needs(int pc) {
    return starts.get(pc);
  }

  void before(int pc) {
    if (needs(pc)) {
      method.out.local(Opcodes.ILOAD, method.tokenSlot);
      calls.pushId();
      method.out.pushNumber((short) method.lines.at(pc));
      method.callProbe("line", "(III)V");
    }
  }
}
