package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Handler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Finds a method's loops. Each backward jump makes one, which reaches from its target to it. */
final class LoopFinder {
  private LoopFinder() {}

  /** Takes the index of each instruction by its pc. */
  static List<Loop> in(Flow flow, Code code, int[] indexes) {
    // By first instruction, one more than the last.
    int[] ends = new int[flow.instructions.size()];
    for (int index = 0; index < ends.length; index++) {
      for (int target : flow.instructions.get(index).targets) {
        ends[target] = target <= index ? index + 1 : ends[target];
      }
    }
    for (Handler handler : code.handlers) {
      if (handler.target < handler.start) {
        int target = indexes[handler.target];
        ends[target] = Math.max(ends[target], indexes[handler.end]);
      }
    }
    // An inner loop may end after the outer one's last jump, since its way out is that jump.
    for (int first = ends.length - 1; first >= 0; first--) {
      for (int inner = first + 1; inner < ends[first]; inner++) {
        ends[first] = Math.max(ends[first], ends[inner]);
      }
    }
    List<Loop> loops = new ArrayList<>();
    for (int first = 0; first < ends.length; first++) {
      if (ends[first] != 0) {
        Loop loop = new Loop();
        loop.first = first;
        loop.last = ends[first] - 1;
        loop.carriedSlots = flow.variables.isEmpty() ? code.maxLocals : slotsInScope(flow, first);
        for (Loop earlier : loops) {
          loop.level += earlier.last >= first ? 1 : 0;
        }
        loops.add(loop);
      }
    }
    return loops;
  }

  /**
   * The instructions of the loops that have no other within them, and into whose middle nothing
   * jumps. A handler may lie there, since it has a probe that sees where the way has come from.
   */
  static BitSet tightIn(Flow flow) {
    BitSet tight = new BitSet();
    for (int place = 0; place < flow.loops.size(); place++) {
      Loop loop = flow.loops.get(place);
      boolean hasInner =
          place + 1 < flow.loops.size() && flow.loops.get(place + 1).first <= loop.last;
      if (!hasInner && !hasSideEntry(flow, loop)) {
        tight.set(loop.first, loop.last + 1);
      }
    }
    return tight;
  }

  private static boolean hasSideEntry(Flow flow, Loop loop) {
    // A jump from behind it would have made a loop within it.
    for (Instruction instruction : flow.instructions.subList(0, loop.first)) {
      for (int target : instruction.targets) {
        if (target > loop.first && target <= loop.last) {
          return true;
        }
      }
    }
    return false;
  }

  private static int slotsInScope(Flow flow, int instruction) {
    int slots = 0;
    for (Variable variable : flow.variables) {
      if (variable.start <= instruction && instruction < variable.end) {
        slots = Math.max(slots, variable.slot + 1);
      }
    }
    return slots;
  }
}
