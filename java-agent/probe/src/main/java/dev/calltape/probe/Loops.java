package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CUT;
import static dev.calltape.probe.Shared.STEP_LEFT_WITH;
import static dev.calltape.probe.Shared.STEP_LOST;
import static dev.calltape.probe.Shared.STEP_VALUE;

import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the loops of one recorded call. Once a loop is cut, its steps no longer cross. The last
 * store to each slot waits here until a probe outside the loop shows that it has been left.
 *
 * <p>So it holds no object that the method's frame would not hold in the interpreter. Compiled code
 * may drop a local sooner.
 *
 * <p>What a cut loop calls in each pass is short, so that C2 inlines it. The rest stays out of
 * line.
 */
final class Loops {
  /** A loop of ten iterations begins eleven passes, of which the last only tests its condition. */
  private static final int KEPT_PASSES = 11;

  /** Of an outermost loop and all within it. Past this, each loop keeps only its first. */
  private static final int KEPT_IN_NEST = 150;

  private static final int NONE = -1;
  private static final int[] NO_STORES = {};
  private static final long[] NO_BITS = {};
  private static final Object[] NO_REFS = {};

  private final int token;
  private final int method;
  private final int slots;

  /** For each level, the first instruction of its current loop and then its passes so far. */
  private final int[] open;

  private int passesInNest;

  /** The instructions of the loop that is cut. */
  private int first = NONE;

  private int last = NONE;
  private long passesLeftOut;

  /** Where the way goes on after the latest probe in it. */
  private int next;

  /**
   * By slot: one more than the instruction that has stored in it, negated for an object, or zero;
   * and the value.
   */
  private int[] stores = NO_STORES;

  private long[] bits = NO_BITS;
  private @Nullable Object[] refs = NO_REFS;

  /** No slot from this one on has a store. */
  private int storedSlots;

  private Loops(int token, int method, int levels, int slots) {
    this.token = token;
    this.method = method;
    this.slots = slots;
    open = new int[2 * (levels + 1)];
  }

  @DontInline
  static @Nullable Loops of(int token, int method, int levels, int slots) {
    try {
      return StepEvents.hasSteps(token) ? new Loops(token, method, levels, slots) : null;
    } catch (VirtualMachineError noRoom) {
      StepEvents.step(token, STEP_LOST, 0);
      return null;
    }
  }

  void pass(int start, int end, int level, int carried) {
    if (start != first) {
      passOfAnother(start, end, level);
      return;
    }
    passesLeftOut++;
    next = start;
    if (storedSlots > carried) {
      forgetFrom(carried);
    }
  }

  @DontInline
  private void passOfAnother(int start, int end, int level) {
    if (isLeftOut(start, start)) {
      return;
    }
    int passes = open[2 * level] == start ? open[2 * level + 1] + 1 : 1;
    open[2 * level] = start;
    open[2 * level + 1] = passes;
    open[2 * level + 2] = NONE;
    passesInNest = level == 0 && passes == 1 ? 1 : passesInNest + 1;
    if (passes == 1 || (passes <= KEPT_PASSES && passesInNest <= KEPT_IN_NEST)) {
      StepEvents.step(token, STEP_ARRIVED, start);
    } else {
      cut(start, end);
    }
  }

  /** Also in a loop that is cut, since the calls that it makes may be recorded. */
  void place(int instruction) {
    if (instruction >= first && instruction <= last) {
      next = instruction;
      StepEvents.writePlace(token, instruction);
    } else {
      returns(instruction);
    }
  }

  @DontInline
  void returns(int instruction) {
    leave();
    StepEvents.writePlace(token, instruction);
  }

  void step(int kind, int instruction, int after) {
    if (instruction >= first && instruction <= last) {
      next = after;
    } else {
      keptStep(kind, instruction);
    }
  }

  @DontInline
  private void keptStep(int kind, int instruction) {
    leave();
    StepEvents.step(token, kind, instruction);
  }

  void value(int instruction, int slot, long number) {
    if (instruction < first || instruction > last) {
      keptValue(instruction, number, null);
      return;
    }
    next = instruction + 1;
    if (slot >= 0 && slot < refs.length) {
      stores[slot] = instruction + 1;
      bits[slot] = number;
      storedSlots = Math.max(storedSlots, slot + 1);
    }
  }

  @DontInline
  @SuppressWarnings("ReferenceEquality")
  void value(int instruction, int slot, @Nullable Object ref) {
    if (!isLeftOut(instruction, instruction + 1)) {
      StepEvents.value(token, method, STEP_VALUE, instruction, 0, ref);
    } else if (slot >= 0 && slot < refs.length) {
      stores[slot] = -instruction - 1;
      // That store has the collector's barriers.
      if (refs[slot] != ref) {
        refs[slot] = ref;
      }
      storedSlots = Math.max(storedSlots, slot + 1);
    }
  }

  @DontInline
  private void keptValue(int instruction, long number, @Nullable Object ref) {
    leave();
    StepEvents.value(token, method, STEP_VALUE, instruction, number, ref);
  }

  @DontInline
  void valueBeside(
      int instruction, long number, @Nullable Object ref, @Nullable Object other, int index) {
    if (!isLeftOut(instruction, instruction + 1)) {
      StepEvents.valueBeside(token, method, instruction, number, ref, other, index);
    }
  }

  /** Ends the loop that is cut, if there is one. */
  @DontInline
  void leave() {
    if (first == NONE) {
      return;
    }
    first = NONE;
    last = NONE;
    StepEvents.leftLoop(token, next, passesLeftOut);
    for (int slot = 0; slot < storedSlots; slot++) {
      int store = stores[slot];
      if (store > 0) {
        StepEvents.value(token, method, STEP_LEFT_WITH, store - 1, bits[slot], null);
      } else if (store < 0) {
        StepEvents.value(token, method, STEP_LEFT_WITH, -store - 1, 0, refs[slot]);
      }
    }
    forgetFrom(0);
  }

  private boolean isLeftOut(int instruction, int after) {
    if (instruction >= first && instruction <= last) {
      next = after;
      return true;
    }
    if (first != NONE) {
      leave();
    }
    return false;
  }

  private void cut(int start, int end) {
    first = start;
    last = end;
    next = start;
    passesLeftOut = 1;
    StepEvents.step(token, STEP_CUT, start);
    try {
      if (refs.length < slots) {
        stores = new int[slots];
        bits = new long[slots];
        refs = new Object[slots];
      }
    } catch (OutOfMemoryError noRoom) {
      StepEvents.step(token, STEP_LOST, 0);
    }
  }

  private void forgetFrom(int slot) {
    for (; storedSlots > slot; storedSlots--) {
      stores[storedSlots - 1] = 0;
      refs[storedSlots - 1] = null;
    }
  }
}
