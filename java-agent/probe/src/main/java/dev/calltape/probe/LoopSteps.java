package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CAUGHT;
import static dev.calltape.probe.Shared.STEP_FELL;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@link Steps} in a method that has loops. That keeps its {@link Loops} in a
 * local, which is null for a call that is not recorded.
 */
public final class LoopSteps {
  private LoopSteps() {}

  /** Follows the entry. It takes how deep the method's loops nest, and how many slots it has. */
  @ForceInline
  public static @Nullable Object begin(int token, int method, int levels, int slots) {
    return token > 0 ? Loops.of(token, method, levels, slots) : null;
  }

  /** A pass of a loop begins. The slots from {@code carried} on hold nothing of the last one. */
  @ForceInline
  public static void pass(@Nullable Object loops, int first, int last, int level, int carried) {
    if (loops != null) {
      ((Loops) loops).pass(first, last, level, carried);
    }
  }

  @ForceInline
  public static void at(@Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).place(instruction);
    }
  }

  @ForceInline
  public static void returns(@Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).returns(instruction);
    }
  }

  /** An exception is about to end the call. */
  @ForceInline
  public static void threw(@Nullable Object loops) {
    if (loops != null) {
      ((Loops) loops).leave();
    }
  }

  @ForceInline
  public static void fell(@Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).step(STEP_FELL, instruction, instruction + 1);
    }
  }

  @ForceInline
  public static void arrived(@Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).step(STEP_ARRIVED, instruction, instruction);
    }
  }

  @ForceInline
  public static void caught(@Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).step(STEP_CAUGHT, instruction, instruction);
    }
  }

  /** The slot is negative for a result of the JDK's. */
  @ForceInline
  public static void value(long bits, @Nullable Object loops, int slot, int instruction) {
    if (loops != null) {
      ((Loops) loops).value(instruction, slot, bits);
    }
  }

  @ForceInline
  public static void value(
      @Nullable Object ref, @Nullable Object loops, int slot, int instruction) {
    if (loops != null) {
      ((Loops) loops).value(instruction, slot, ref);
    }
  }

  @ForceInline
  public static void keyed(
      @Nullable Object key, @Nullable Object ref, @Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).valueBeside(instruction, 0, ref, key, StepEvents.KEY);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, long bits, @Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).valueBeside(instruction, bits, null, array, index);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, @Nullable Object ref, @Nullable Object loops, int instruction) {
    if (loops != null) {
      ((Loops) loops).valueBeside(instruction, 0, ref, array, index);
    }
  }
}
