package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Code;
import java.util.BitSet;
import org.objectweb.asm.Opcodes;

/**
 * Keeps the inferring verifier from loading classes that it would not load without probes, and that
 * may belong to a missing library.
 *
 * <p>Where two paths join, it loads the classes of any two references in the same place, to find
 * their common superclass. The handler for throws is such a join. So a branch that never runs gets
 * there first, with integers in the locals that change. Nothing is loaded to merge with those.
 */
final class JoinSeeds {
  private JoinSeeds() {}

  /** Follows the start of a handler's first range, which the code before this pc precedes. */
  static void add(WovenMethod method, int pc) {
    if (!method.owner.isInferred) {
      return;
    }
    // The other locals need none, since they are empty on the first path to the handler.
    BitSet changing = assignedSlots(method.code, pc);
    // A constructor's exit needs its receiver.
    changing.set(0, !method.isStatic && !method.isConstructor);
    for (int index = 0; index < method.parameters.length; index++) {
      if (Operands.isReference(method.parameters[index])) {
        changing.set(method.slotOf(index));
      }
    }
    changing.and(assignedSlots(method.code, method.code.length));
    if (changing.isEmpty()) {
      return;
    }
    Assembler out = method.out;
    method.requireExtraStack(1);
    out.instruction(Opcodes.ICONST_0);
    int onward = out.jump(Opcodes.IFEQ);
    for (int slot = changing.nextSetBit(0); slot >= 0; slot = changing.nextSetBit(slot + 1)) {
      out.instruction(Opcodes.ICONST_0);
      out.local(Opcodes.ISTORE, slot);
    }
    out.instruction(Opcodes.ACONST_NULL);
    out.instruction(Opcodes.ATHROW);
    out.aim(onward, out.position());
  }

  /** Those in which the code before this pc stores a reference. */
  private static BitSet assignedSlots(Code code, int end) {
    BitSet slots = new BitSet();
    for (int pc = 0; pc < end; pc = code.after(pc)) {
      if (code.storeAt(pc) == Opcodes.ASTORE) {
        slots.set(code.slotStoredAt(pc));
      }
    }
    return slots;
  }
}
