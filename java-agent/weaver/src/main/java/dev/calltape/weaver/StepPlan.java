package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Handler;
import dev.calltape.weaver.classfile.Instructions;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Decides where a method's step probes go. They are as few as let a reader work out the rest: see
 * the native library's {@code step.rs}. Instructions go by their indexes.
 */
final class StepPlan {
  final Flow flow;
  final ValueChoice values;

  /** By pc. */
  final int[] indexes;

  /** By instruction: the loop that starts there. */
  final @Nullable Loop[] loops;

  /** By instruction: one more than the handler whose probe lies before it, or zero. */
  final int[] handlers;

  /** The instructions of {@link LoopFinder#tightIn tight} loops. */
  final BitSet tight;

  final BitSet arrivals = new BitSet();
  final BitSet places = new BitSet();

  /** By instruction: the place that its probe tells too, which then has none of its own, or -1. */
  final int[] placesAfter;

  /** Within handlers, where no probe may lie. */
  private final BitSet quiet = new BitSet();

  /** Where control can come from elsewhere than the instruction before. */
  private final BitSet joins = new BitSet();

  StepPlan(Flow flow, Code code) {
    this.flow = flow;
    values = new ValueChoice(flow);
    int count = flow.instructions.size();
    indexes = new int[code.length + 1];
    for (int pc = 0, index = 0; pc < code.length; pc = code.after(pc)) {
      indexes[pc] = index++;
    }
    indexes[code.length] = count;
    loops = new Loop[count];
    handlers = new int[count];
    flow.loops = LoopFinder.in(flow, code, indexes);
    tight = LoopFinder.tightIn(flow);
    for (Loop loop : flow.loops) {
      loops[loop.first] = loop;
    }
    int returns = 0;
    for (Instruction instruction : flow.instructions) {
      returns += Instructions.isReturn(instruction.opcode) ? 1 : 0;
      for (int target : instruction.targets) {
        joins.set(target);
        arrivals.set(target, arrivals.get(target) || Instructions.isSwitch(instruction.opcode));
      }
    }
    for (Handler handler : code.handlers) {
      joins.set(indexes[handler.target]);
    }
    for (Handler handler : code.handlers) {
      planHandler(indexes[handler.target], code);
    }
    planPlaces(returns > 1 || hasLoops());
    placesAfter = new int[count];
    mergePlaces();
  }

  boolean hasLoops() {
    return !flow.loops.isEmpty();
  }

  int levels() {
    int levels = 0;
    for (Loop loop : flow.loops) {
      levels = Math.max(levels, loop.level + 1);
    }
    return levels;
  }

  boolean hasProbeAt(int index) {
    Instruction instruction = flow.instructions.get(index);
    return handlers[index] != 0
        || loops[index] != null
        || arrivals.get(index)
        || places.get(index)
        || instruction.hasValue
        || isCondition(instruction.opcode);
  }

  static boolean isCondition(int opcode) {
    return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IF_ACMPNE) || opcode >= Opcodes.IFNULL;
  }

  /** See {@link CatchProbes} for why its probe waits until it is unguarded and has unlocked. */
  private void planHandler(int start, Code code) {
    int straight = start;
    while (isShuffle(flow.instructions.get(straight)) && !joins.get(straight + 1)) {
      straight++;
    }
    Instruction last = flow.instructions.get(straight);
    boolean unlocks = last.opcode == Opcodes.MONITOREXIT;
    int end = unlocks ? straight + 1 : start;
    for (Handler guard : code.handlers) {
      if (indexes[guard.target] == start
          && guard.start <= guard.target
          && guard.target < guard.end) {
        end = Math.max(end, indexes[guard.end]);
      }
    }
    if (end > (unlocks || isShuffle(last) ? straight + 1 : straight)) {
      throw new IllegalStateException("a handler guards more of itself than its start");
    }
    quiet.set(start, end);
    handlers[end] = start + 1;
  }

  /** What a handler does before it releases a monitor. JaCoCo's probe may be among that. */
  private boolean isShuffle(Instruction instruction) {
    int opcode = instruction.opcode;
    return opcode == Opcodes.ASTORE
        || opcode == Opcodes.POP
        || Instructions.isPlainPush(opcode)
        || values.isCoverage(instruction);
  }

  /** Also chooses the values, since their probes tell the place too. */
  private void planPlaces(boolean marksReturns) {
    int knownLine = flow.instructions.get(0).line;
    // A reader takes a callee for that of the first call after a step. A cut loop has none.
    boolean isAfterStep = true;
    int loopsEnd = -1;
    for (int index = 0; index < handlers.length; index++) {
      Instruction instruction = flow.instructions.get(index);
      Loop loop = loops[index];
      loopsEnd = loop == null ? loopsEnd : Math.max(loopsEnd, loop.last);
      if (quiet.get(index)) {
        continue;
      }
      if (loop != null || arrivals.get(index) || handlers[index] == index + 1) {
        knownLine = instruction.line;
      } else if (joins.get(index) || handlers[index] != 0 || instruction.line != knownLine) {
        knownLine = -1;
      }
      isAfterStep &= knownLine >= 0 && index > loopsEnd && !joins.get(index);
      boolean isPlaced =
          Instructions.isReturn(instruction.opcode)
              ? marksReturns
              : (mayCall(instruction) && !isAfterStep) || (knownLine < 0 && mayThrow(instruction));
      places.set(index, isPlaced);
      instruction.hasValue = values.hasValue(index);
      boolean isStep = instruction.hasValue || isCondition(instruction.opcode);
      knownLine = isStep || isPlaced ? instruction.line : knownLine;
      isAfterStep = isStep ? index > loopsEnd : isAfterStep && !isCall(instruction.opcode);
    }
  }

  /** A place goes with the step before it, if nothing can happen between the two. */
  private void mergePlaces() {
    Arrays.fill(placesAfter, -1);
    int step = -1;
    for (int index = 0; index < placesAfter.length; index++) {
      Instruction instruction = flow.instructions.get(index);
      int opcode = instruction.opcode;
      boolean leavesLoops = hasLoops() && Instructions.isReturn(opcode);
      boolean isReachedOtherwise = joins.get(index) || handlers[index] != 0 || loops[index] != null;
      if (step >= 0 && places.get(index) && !isReachedOtherwise && !leavesLoops) {
        placesAfter[step] = index;
        places.clear(index);
      }
      if (isCondition(opcode)) {
        step = !endsLoop(index) ? index : -1;
      } else if (instruction.hasValue) {
        step = values.isPlain(instruction) && !endsLoop(index) ? index : -1;
      } else if (isReachedOtherwise || !isHarmless(instruction) || endsLoop(index)) {
        step = -1;
      }
    }
  }

  private boolean endsLoop(int index) {
    for (Loop loop : flow.loops) {
      if (loop.last == index) {
        return true;
      }
    }
    return false;
  }

  /** It neither throws, jumps nor writes an event. */
  private boolean isHarmless(Instruction instruction) {
    int opcode = instruction.opcode;
    return (opcode < Opcodes.IFEQ || opcode == Opcodes.GETFIELD) && !mayThrow(instruction);
  }

  private static boolean isCall(int opcode) {
    return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC;
  }

  private boolean mayCall(Instruction instruction) {
    return instruction.opcode >= Opcodes.INVOKEVIRTUAL
        && instruction.opcode <= Opcodes.INVOKEINTERFACE
        && !values.staysInJdk(instruction);
  }

  /** Short of a broken class path or a full heap. */
  private boolean mayThrow(Instruction instruction) {
    int opcode = instruction.opcode;
    switch (opcode) {
      case Opcodes.IDIV:
      case Opcodes.LDIV:
      case Opcodes.IREM:
      case Opcodes.LREM:
        return true;
      case Opcodes.GETFIELD:
      case Opcodes.PUTFIELD:
        return !isThis(values.sourceOf(instruction));
      case Opcodes.INSTANCEOF:
      case Opcodes.MONITOREXIT:
        return false;
      default:
        return (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
            || (opcode >= Opcodes.IASTORE
                && opcode <= Opcodes.SASTORE
                && !values.isCoverage(instruction))
            || (opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.MULTIANEWARRAY);
    }
  }

  private boolean isThis(@Nullable Instruction source) {
    return source != null
        && source.opcode == Opcodes.ALOAD
        && source.named != 0
        && flow.variables.get(source.named - 1).name.equals("this");
  }
}
