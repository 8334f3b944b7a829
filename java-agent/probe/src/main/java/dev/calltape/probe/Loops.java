package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CUT;
import static dev.calltape.probe.Shared.STEP_FELL;
import static dev.calltape.probe.Shared.STEP_LEFT_WITH;
import static dev.calltape.probe.Shared.STEP_LOST;
import static dev.calltape.probe.Shared.STEP_VALUE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the loops of one recorded call. Once a loop is cut, its steps no longer cross. The last
 * store to each slot waits here until a probe outside the loop shows that it has been left.
 *
 * <p>So it holds no object that the method's frame would not hold in the interpreter. Compiled code
 * may drop a local sooner.
 *
 * <p>{@link LoopSteps} has what a cut loop does in each pass. All that is here stays out of line.
 */
final class Loops {
  /** A loop of ten iterations begins eleven passes, of which the last only tests its condition. */
  private static final int KEPT_PASSES = 11;

  /** Of an outermost loop and all within it. Past this, each loop keeps only its first. */
  private static final int KEPT_IN_NEST = 150;

  private static final int NONE = -1;
  private static final long[] NO_STORES = {};
  private static final Object[] NO_REFS = {};

  /** A store's stamp has its instruction in the low 16 bits, then this, and then its pass. */
  private static final long IS_REF = 1 << 16;

  static final long ONE_PASS = IS_REF << 1;

  /** Zero once its steps are given up. */
  private int token;

  private final int method;
  private final int slots;

  /** For each level, the first instruction of its current loop and then its passes so far. */
  private final int[] open;

  private int passesInNest;

  /** The first instruction of the loop that is cut, and how many it has. */
  int first = NONE;

  int length;

  /** Its slots from this one on hold nothing of the pass before. */
  private int carried;

  /** The passes that have been left out, as a stamp has them. */
  long pass;

  /** Where the way goes on after the latest probe in it. */
  int next;

  /** For each slot, the stamp of its last store or zero, and then the number that it stored. */
  long[] stores = NO_STORES;

  private @Nullable Object[] refs = NO_REFS;

  /** No slot from this one on holds an object. */
  int slotsWithRefs;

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

  @DontInline
  void pass(int start, int end, int level, int carriedSlots) {
    if (start == first) {
      pass += ONE_PASS;
      forgetRefsFrom(carriedSlots);
    }
    if (!isLeftOut(start, start)) {
      keptPass(start, end, level, carriedSlots);
    }
  }

  private void keptPass(int start, int end, int level, int carriedSlots) {
    int passes = open[2 * level] == start ? open[2 * level + 1] + 1 : 1;
    open[2 * level] = start;
    open[2 * level + 1] = passes;
    open[2 * level + 2] = NONE;
    passesInNest = level == 0 && passes == 1 ? 1 : passesInNest + 1;
    if (passes == 1 || (passes <= KEPT_PASSES && passesInNest <= KEPT_IN_NEST)) {
      StepEvents.step(token, STEP_ARRIVED, start);
    } else {
      cut(start, end, carriedSlots);
    }
  }

  /** Also in a loop that is cut, since the calls that it makes may be recorded. */
  @DontInline
  void at(int instruction) {
    isLeftOut(instruction, instruction);
    StepEvents.writePlace(token, instruction);
  }

  @DontInline
  void returns(int instruction) {
    leave();
    StepEvents.writePlace(token, instruction);
  }

  @DontInline
  void fell(int instruction, int place) {
    if (!isLeftOut(instruction, instruction + 1)) {
      StepEvents.step(token, STEP_FELL, instruction);
    }
    goOnTo(place);
  }

  @DontInline
  void arrive(int kind, int instruction) {
    if (!isLeftOut(instruction, instruction)) {
      StepEvents.step(token, kind, instruction);
    }
  }

  @DontInline
  void value(int instruction, int slot, long number, int place) {
    if (!isLeftOut(instruction, instruction + 1)) {
      StepEvents.value(token, method, STEP_VALUE, instruction, number, null);
    } else if (slot >= 0) {
      stores[2 * slot + 1] = number;
      stores[2 * slot] = pass | instruction;
    }
    goOnTo(place);
  }

  @DontInline
  @SuppressWarnings("ReferenceEquality")
  void value(int instruction, int slot, @Nullable Object ref, int place) {
    if (!isLeftOut(instruction, instruction + 1)) {
      StepEvents.value(token, method, STEP_VALUE, instruction, 0, ref);
    } else if (slot >= 0) {
      stores[2 * slot] = pass | IS_REF | instruction;
      // That store has the collector's barriers.
      if (refs[slot] != ref) {
        refs[slot] = ref;
      }
      slotsWithRefs = Math.max(slotsWithRefs, slot + 1);
    }
    goOnTo(place);
  }

  /** Takes a place in the same loops as the probe before it, or a negative one for none. */
  @ForceInline
  void goOnTo(int place) {
    if (place >= 0) {
      next = place;
      StepEvents.writePlace(token, place);
    }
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
    length = 0;
    StepEvents.leftLoop(token, next, pass / ONE_PASS);
    for (int slot = 0; slot < refs.length; slot++) {
      long stamp = stores[2 * slot];
      stores[2 * slot] = 0;
      if (stamp >= (slot < carried ? ONE_PASS : pass)) {
        boolean isRef = (stamp & IS_REF) != 0;
        long number = isRef ? 0 : stores[2 * slot + 1];
        StepEvents.value(
            token, method, STEP_LEFT_WITH, (char) stamp, number, isRef ? refs[slot] : null);
      }
    }
    forgetRefsFrom(0);
  }

  private boolean isLeftOut(int instruction, int after) {
    if ((char) (instruction - first) < length) {
      next = after;
      return true;
    }
    if (first != NONE) {
      leave();
    }
    return false;
  }

  private void cut(int start, int end, int carriedSlots) {
    try {
      if (refs.length < slots && token != 0) {
        stores = new long[2 * slots];
        refs = new Object[slots];
      }
    } catch (OutOfMemoryError noRoom) {
      StepEvents.step(token, STEP_LOST, 0);
      token = 0;
    }
    if (token != 0) {
      first = start;
      length = end - start + 1;
      next = start;
      carried = carriedSlots;
      pass = ONE_PASS;
      StepEvents.step(token, STEP_CUT, start);
    }
  }

  private void forgetRefsFrom(int slot) {
    while (slotsWithRefs > slot) {
      refs[--slotsWithRefs] = null;
    }
  }
}
