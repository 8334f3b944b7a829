package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import org.objectweb.asm.Opcodes;

/**
 * What {@link ExpandedAdvice} is made of. Each step writes to one method; the advice's locals are
 * counted from the token's.
 */
final class AdviceSteps {
  private final WovenMethod method;
  private final Assembler out;
  private final int idConstant;

  /** How many slots may lie on the stack under the advice's own. */
  int stackBelow;

  AdviceSteps(WovenMethod method) {
    this.method = method;
    out = method.out;
    idConstant = method.addId(method.site);
  }

  void instruction(int opcode) {
    out.instruction(opcode);
  }

  void local(int opcode, int local) {
    out.local(opcode, method.tokenSlot + local);
  }

  void callProbe(String name, String descriptor, int argumentSlots) {
    out.requireStack(stackBelow + argumentSlots);
    method.callProbe(name, descriptor);
  }

  void pushId() {
    out.pushConstant(idConstant);
  }

  /** A constructor's {@code this} may not be passed anywhere on entry. */
  void pushReceiver() {
    if (method.isStatic || method.isConstructor) {
      out.instruction(Opcodes.ACONST_NULL);
    } else {
      out.local(Opcodes.ALOAD, 0);
    }
  }

  void pushArgumentBits(int index) {
    if (method.suspendLambda != null) {
      method.suspendLambda.push(out, index, false);
    } else {
      Operands.pushBits(out, method.parameters[index], method.slotOf(index));
    }
  }

  void pushArgumentReference(int index) {
    if (method.suspendLambda != null) {
      method.suspendLambda.push(out, index, true);
    } else {
      Operands.pushReference(out, method.parameters[index], method.slotOf(index));
    }
  }

  void pushResultBits(int local) {
    Operands.pushBits(out, method.result, method.tokenSlot + local);
  }

  /** A constructor's result is its object. */
  void pushResultReference(int local) {
    if (method.isConstructor) {
      out.local(Opcodes.ALOAD, 0);
    } else {
      Operands.pushReference(out, method.result, method.tokenSlot + local);
    }
  }
}
