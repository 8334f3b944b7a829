package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CAUGHT;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@link Steps} in a method that has loops. That keeps its {@link Loops} in a
 * local, which is null for a call that is not recorded.
 *
 * <p>The frequent probes have a second form for a tight loop: one that has no other within it, and
 * is entered only at its start. If any loop is cut there, it is that or one around it. They are
 * inlined by force, since the JIT often compiles a long loop before it has a profile.
 */
public final class LoopSteps {
  private LoopSteps() {}

  /** Follows the entry. It takes how deep the method's loops nest, and how many slots it has. */
  @ForceInline
  public static @Nullable Loops begin(int token, int method, int levels, int slots) {
    return token > 0 ? Loops.of(token, method, levels, slots) : null;
  }

  /** A pass of a loop begins. The slots from {@code carried} on hold nothing of the last one. */
  @ForceInline
  public static void pass(@Nullable Loops loops, int first, int last, int level, int carried) {
    if (loops != null) {
      loops.pass(first, last, level, carried);
    }
  }

  @ForceInline
  public static void passTightly(
      @Nullable Loops loops, int first, int last, int level, int carried) {
    if (loops == null) {
      return;
    }
    if (first == loops.first && loops.slotsWithRefs <= carried) {
      loops.pass += Loops.ONE_PASS;
      loops.next = first;
    } else if (level > 0 && first > loops.first && first < loops.first + loops.length) {
      loops.next = first;
    } else {
      loops.pass(first, last, level, carried);
    }
  }

  @ForceInline
  public static void at(@Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.at(instruction);
    }
  }

  @ForceInline
  public static void atTightly(@Nullable Loops loops, int instruction) {
    if (loops == null) {
      return;
    }
    if (loops.length != 0) {
      loops.goOnTo(instruction);
    } else {
      loops.at(instruction);
    }
  }

  @ForceInline
  public static void returns(@Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.returns(instruction);
    }
  }

  /** An exception is about to end the call. */
  @ForceInline
  public static void threw(@Nullable Loops loops) {
    if (loops != null) {
      loops.leave();
    }
  }

  @ForceInline
  public static void fell(@Nullable Loops loops, int instruction, int place) {
    if (loops != null) {
      loops.fell(instruction, place);
    }
  }

  @ForceInline
  public static void fellTightly(@Nullable Loops loops, int instruction, int place) {
    if (loops == null) {
      return;
    }
    if (loops.length != 0) {
      loops.next = instruction + 1;
      loops.goOnTo(place);
    } else {
      loops.fell(instruction, place);
    }
  }

  @ForceInline
  public static void arrived(@Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.arrive(STEP_ARRIVED, instruction);
    }
  }

  @ForceInline
  public static void caught(@Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.arrive(STEP_CAUGHT, instruction);
    }
  }

  /** The slot is negative for a result of the JDK's. */
  @ForceInline
  public static void value(long bits, @Nullable Loops loops, int slot, int instruction, int place) {
    if (loops != null) {
      loops.value(instruction, slot, bits, place);
    }
  }

  @ForceInline
  public static void valueTightly(
      long bits, @Nullable Loops loops, int slot, int instruction, int place) {
    if (loops == null) {
      return;
    }
    if (loops.length == 0) {
      loops.value(instruction, slot, bits, place);
      return;
    }
    loops.next = instruction + 1;
    if (slot >= 0) {
      long[] kept = loops.stores;
      kept[2 * slot + 1] = bits;
      kept[2 * slot] = loops.pass | instruction;
    }
    loops.goOnTo(place);
  }

  @ForceInline
  public static void value(
      @Nullable Object ref, @Nullable Loops loops, int slot, int instruction, int place) {
    if (loops != null) {
      loops.value(instruction, slot, ref, place);
    }
  }

  @ForceInline
  public static void keyed(
      @Nullable Object key, @Nullable Object ref, @Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.valueBeside(instruction, 0, ref, key, StepEvents.KEY);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, long bits, @Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.valueBeside(instruction, bits, null, array, index);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, @Nullable Object ref, @Nullable Loops loops, int instruction) {
    if (loops != null) {
      loops.valueBeside(instruction, 0, ref, array, index);
    }
  }
}
