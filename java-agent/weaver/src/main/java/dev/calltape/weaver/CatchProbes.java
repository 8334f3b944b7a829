package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Handler;
import java.util.BitSet;
import org.objectweb.asm.Opcodes;

/**
 * Probes the start of each catch and finally block. That tells who caught an exception, and ends
 * the calls whose exit could not be probed.
 */
final class CatchProbes {
  private static final int EXTRA_STACK = 3;

  private final WovenMethod method;
  private final Assembler out;

  /** Both by pc. */
  private final BitSet handlers = new BitSet();

  private final BitSet resumptions = new BitSet();
  private boolean hasLocked;

  CatchProbes(WovenMethod method) {
    this.method = method;
    out = method.out;
    for (Handler handler : method.code.handlers) {
      handlers.set(handler.target);
    }
    method.requireExtraStack(EXTRA_STACK);
  }

  boolean needs(int pc) {
    return handlers.get(pc)
        || resumptions.get(pc)
        || method.code.opcodeAt(pc) == Opcodes.MONITORENTER;
  }

  void before(int pc) {
    if (handlers.get(pc) && beginHandler(pc)) {
      out.instruction(Opcodes.DUP);
      out.local(Opcodes.ILOAD, method.tokenSlot);
      method.report(method.siteAt(pc, SiteKind.CATCH), "caught", "(Ljava/lang/Object;II)V");
    } else if (resumptions.get(pc)) {
      out.local(Opcodes.ILOAD, method.tokenSlot);
      method.callProbe("resumed", "(I)V");
    }
    hasLocked |= method.code.opcodeAt(pc) == Opcodes.MONITORENTER;
  }

  /** Returns whether a catch is reported here. Else it notes where, if at all, the call resumes. */
  private boolean beginHandler(int pc) {
    boolean isCatch = false;
    int guardedUntil = pc;
    for (Handler handler : method.code.handlers) {
      if (handler.target == pc) {
        isCatch |= !handler.isFinally();
        guardedUntil = handler.start <= pc && pc < handler.end ? handler.end : guardedUntil;
      }
    }
    // A handler that guards its own start would loop for ever on a probe that overflows the stack.
    if (isCatch && guardedUntil == pc) {
      return true;
    }
    // Until a handler has released its monitor, a call that might throw keeps the JIT from
    // compiling the method.
    if (!hasLocked) {
      resumptions.set(guardedUntil);
    }
    return false;
  }
}
