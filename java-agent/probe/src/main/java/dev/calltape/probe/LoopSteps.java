package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CAUGHT;
import static dev.calltape.probe.Shared.STEP_FELL;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@link Steps} in a method that has loops. That keeps its {@link Loops} in a
 * local, which is null for a call that is not recorded.
 *
 * <p>The frequent probes spell out what they do in a loop that is cut. C2 inlines that. It makes
 * them too long for C1, which would double its work and profile each of their branches at each
 * place.
 */
public final class LoopSteps {
  private LoopSteps() {}

  /** Follows the entry. It takes how deep the method's loops nest, and how many slots it has. */
  @ForceInline
  public static @Nullable Object begin(int token, int method, int levels, int slots) {
    return token > 0 ? Loops.of(token, method, levels, slots) : null;
  }

  /** A pass of a loop begins. The slots from {@code carried} on hold nothing of the last one. */
  public static void pass(@Nullable Object state, int first, int last, int level, int carried) {
    if (state == null) {
      return;
    }
    Loops loops = (Loops) state;
    if (first == loops.first) {
      loops.pass += Loops.ONE_PASS;
      loops.next = first;
      if (loops.slotsWithRefs > carried) {
        loops.forgetRefsFrom(carried);
      }
    } else if (first <= loops.last && first >= loops.first) {
      loops.next = first;
    } else {
      loops.keptPass(first, last, level, carried);
    }
  }

  /** Also in a loop that is cut, since the calls that it makes may be recorded. */
  public static void at(@Nullable Object state, int instruction) {
    if (state == null) {
      return;
    }
    Loops loops = (Loops) state;
    if (instruction <= loops.last && instruction >= loops.first) {
      loops.next = instruction;
      StepEvents.writePlace(loops.token, instruction);
    } else {
      Loops.returns(loops, instruction);
    }
  }

  @ForceInline
  public static void returns(@Nullable Object loops, int instruction) {
    if (loops != null) {
      Loops.returns(loops, instruction);
    }
  }

  /** An exception is about to end the call. */
  @ForceInline
  public static void threw(@Nullable Object loops) {
    if (loops != null) {
      ((Loops) loops).leave();
    }
  }

  public static void fell(@Nullable Object state, int instruction) {
    if (state == null) {
      return;
    }
    Loops loops = (Loops) state;
    if (instruction <= loops.last && instruction >= loops.first) {
      loops.next = instruction + 1;
    } else {
      loops.keptStep(STEP_FELL, instruction);
    }
  }

  @ForceInline
  public static void arrived(@Nullable Object loops, int instruction) {
    arrive(loops, STEP_ARRIVED, instruction);
  }

  @ForceInline
  public static void caught(@Nullable Object loops, int instruction) {
    arrive(loops, STEP_CAUGHT, instruction);
  }

  private static void arrive(@Nullable Object state, int kind, int instruction) {
    if (state == null) {
      return;
    }
    Loops loops = (Loops) state;
    if (instruction <= loops.last && instruction >= loops.first) {
      loops.next = instruction;
    } else {
      loops.keptStep(kind, instruction);
    }
  }

  /** The slot is negative for a result of the JDK's. */
  public static void value(long bits, @Nullable Object state, int slot, int instruction) {
    if (state == null) {
      return;
    }
    Loops loops = (Loops) state;
    if (instruction > loops.last || instruction < loops.first) {
      loops.keptValue(instruction, bits);
      return;
    }
    loops.next = instruction + 1;
    long[] kept = loops.stores;
    if (slot >= 0 && 2 * slot + 1 < kept.length) {
      kept[2 * slot + 1] = bits;
      kept[2 * slot] = loops.pass | instruction;
    }
  }

  @ForceInline
  public static void value(
      @Nullable Object ref, @Nullable Object loops, int slot, int instruction) {
    if (loops != null) {
      Loops.value(loops, instruction, slot, ref);
    }
  }

  @ForceInline
  public static void keyed(
      @Nullable Object key, @Nullable Object ref, @Nullable Object loops, int instruction) {
    if (loops != null) {
      Loops.valueBeside(loops, instruction, 0, ref, key, StepEvents.KEY);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, long bits, @Nullable Object loops, int instruction) {
    if (loops != null) {
      Loops.valueBeside(loops, instruction, bits, null, array, index);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, @Nullable Object ref, @Nullable Object loops, int instruction) {
    if (loops != null) {
      Loops.valueBeside(loops, instruction, 0, ref, array, index);
    }
  }
}
