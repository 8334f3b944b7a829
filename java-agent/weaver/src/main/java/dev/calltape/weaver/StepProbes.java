package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Instructions;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the probes of a {@link StepPlan}. As in {@link WriteProbes}, no operand that may be the
 * null in a {@code NullPointerException} passes through a local.
 */
final class StepProbes {
  private static final int EXTRA_STACK = 7;
  private static final String OBJECT = "Ljava/lang/Object;";

  /** By a store's opcode, from {@code ISTORE} or {@code IASTORE}. */
  private static final Type[] STORED = {
    Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE, Type.getType(OBJECT)
  };

  private final WovenMethod method;
  private final Assembler out;
  private final StepPlan plan;
  private final AdviceSteps advice;

  /** The descriptor of what a method with loops keeps in a local. */
  private final String loops;

  StepProbes(WovenMethod method, StepPlan plan, AdviceSteps advice) {
    this.method = method;
    this.plan = plan;
    this.advice = advice;
    out = method.out;
    loops = 'L' + method.options.loops + ';';
  }

  /** Follows the entry's probe. */
  void begin() {
    if (plan.hasLoops()) {
      out.requireStack(4);
      out.local(Opcodes.ILOAD, method.tokenSlot);
      advice.pushId();
      out.pushNumber(plan.levels());
      out.pushNumber(method.code.maxLocals);
      call("begin", "(IIII)" + loops);
      out.local(Opcodes.ASTORE, method.loopsSlot());
    }
  }

  /** Precedes the probe of a throw. */
  void beforeThrow() {
    if (plan.hasLoops()) {
      out.local(Opcodes.ALOAD, method.loopsSlot());
      call("threw", "(" + loops + ")V");
    }
  }

  boolean needs(int pc) {
    return plan.hasProbeAt(plan.indexes[pc]);
  }

  /** A handler's probe that had to wait is not for the jumps that lead here. */
  void beforeArrival(int pc) {
    int index = plan.indexes[pc];
    int handler = plan.handlers[index] - 1;
    if (handler >= 0 && handler != index) {
      method.editor.endGuardsAt(pc);
      probe("caught", handler);
    }
  }

  void before(int pc) {
    int index = plan.indexes[pc];
    Instruction instruction = plan.flow.instructions.get(index);
    Loop loop = plan.loops[index];
    if (plan.handlers[index] == index + 1) {
      probe("caught", index);
    }
    if (loop != null) {
      method.requireExtraStack(EXTRA_STACK);
      out.local(Opcodes.ALOAD, method.loopsSlot());
      for (int number : new int[] {loop.first, loop.last, loop.level, loop.carriedSlots}) {
        out.pushNumber(number);
      }
      call(formOf("pass", index), "(" + loops + "IIII)V");
    } else if (plan.arrivals.get(index)) {
      probe("arrived", index);
    }
    if (plan.places.get(index)) {
      probe(
          plan.hasLoops() && Instructions.isReturn(instruction.opcode)
              ? "returns"
              : formOf("at", index),
          index);
    }
    if (instruction.hasValue) {
      keepOperands(instruction, index);
    }
  }

  void after(int pc) {
    int index = plan.indexes[pc];
    Instruction instruction = plan.flow.instructions.get(index);
    int opcode = instruction.opcode;
    if (StepPlan.isCondition(opcode)) {
      finishWithPlace(formOf("fell", index), pushState(), index);
    } else if (!instruction.hasValue || opcode <= Opcodes.ASTORE) {
      return;
    } else if (opcode <= Opcodes.SASTORE) {
      Type type = elementOf(opcode);
      takeFromScratch(type);
      probeValue("element", OBJECT + "I" + passValue(type), index);
    } else if (opcode == Opcodes.IINC) {
      out.local(Opcodes.ILOAD, instruction.slot);
      probeLocal(Type.INT_TYPE, instruction.slot, index);
    } else if (plan.values.hasKey(instruction)) {
      out.instruction(Opcodes.DUP_X1);
      probeValue("keyed", OBJECT + OBJECT, index);
    } else {
      Type result = Type.getReturnType(plan.values.memberOf(instruction).descriptor);
      duplicate(result);
      probeLocal(result, -1, index);
    }
  }

  /**
   * A store is probed before it is made. After it, the slot may no longer fit the frame of a
   * handler whose range ends there.
   */
  private void keepOperands(Instruction instruction, int index) {
    int opcode = instruction.opcode;
    if (opcode <= Opcodes.ASTORE) {
      Type type = STORED[opcode - Opcodes.ISTORE];
      duplicate(type);
      probeLocal(type, instruction.slot, index);
    } else if (opcode <= Opcodes.SASTORE) {
      Type type = elementOf(opcode);
      out.local(type.getOpcode(Opcodes.ISTORE), method.scratchSlot());
      out.instruction(Opcodes.DUP2);
      out.local(type.getOpcode(Opcodes.ILOAD), method.scratchSlot());
    } else if (opcode != Opcodes.IINC && plan.values.hasKey(instruction)) {
      Type[] parameters = Type.getArgumentTypes(plan.values.memberOf(instruction).descriptor);
      if (parameters.length == 2) {
        out.local(parameters[1].getOpcode(Opcodes.ISTORE), method.scratchSlot());
      }
      out.instruction(opcode == Opcodes.INVOKESTATIC ? Opcodes.DUP : Opcodes.DUP_X1);
      if (parameters.length == 2) {
        takeFromScratch(parameters[1]);
      }
    }
  }

  /** An object that stayed there could not be collected. */
  private void takeFromScratch(Type type) {
    out.local(type.getOpcode(Opcodes.ILOAD), method.scratchSlot());
    if (Operands.isReference(type)) {
      out.instruction(Opcodes.ICONST_0);
      out.local(Opcodes.ISTORE, method.scratchSlot());
    }
  }

  private void duplicate(Type type) {
    out.instruction(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
  }

  private static Type elementOf(int opcode) {
    return opcode <= Opcodes.AASTORE ? STORED[opcode - Opcodes.IASTORE] : Type.INT_TYPE;
  }

  /** Makes the value on the stack one that a probe takes, and returns its descriptor. */
  private String passValue(Type type) {
    if (Operands.isReference(type)) {
      return OBJECT;
    }
    Operands.convertToBits(out, type);
    return "J";
  }

  /** The slot is negative for a result. */
  private void probeLocal(Type type, int slot, int index) {
    String value = passValue(type);
    if (plan.hasLoops()) {
      out.local(Opcodes.ALOAD, method.loopsSlot());
      out.pushNumber(slot);
      finishWithPlace(
          value.equals("J") ? formOf("value", index) : "value", value + loops + "I", index);
    } else {
      out.local(Opcodes.ILOAD, method.tokenSlot);
      advice.pushId();
      finishWithPlace("value", value + "II", index);
    }
  }

  private void probeValue(String name, String operands, int index) {
    String state = pushState();
    if (!plan.hasLoops()) {
      advice.pushId();
    }
    finish(name, operands + state + (plan.hasLoops() ? "" : "I"), index);
  }

  private String formOf(String probe, int index) {
    return plan.tight.get(index) ? probe + "Tightly" : probe;
  }

  private void probe(String name, int index) {
    finish(name, pushState(), index);
  }

  private String pushState() {
    if (plan.hasLoops()) {
      out.local(Opcodes.ALOAD, method.loopsSlot());
      return loops;
    }
    out.local(Opcodes.ILOAD, method.tokenSlot);
    return "I";
  }

  private void finish(String name, String parameters, int index) {
    method.requireExtraStack(EXTRA_STACK);
    out.pushNumber(index);
    call(name, "(" + parameters + "I)V");
  }

  private void finishWithPlace(String name, String parameters, int index) {
    out.pushNumber(index);
    finish(name, parameters + "I", plan.placesAfter[index]);
  }

  private void call(String name, String descriptor) {
    String owner = plan.hasLoops() ? method.options.loopSteps : method.options.steps;
    out.call(Opcodes.INVOKESTATIC, owner, name, descriptor);
  }
}
