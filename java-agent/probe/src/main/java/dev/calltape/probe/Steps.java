package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CAUGHT;
import static dev.calltape.probe.Shared.STEP_FELL;
import static dev.calltape.probe.Shared.STEP_VALUE;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The probes within a method that has no loop. Each ends with the index of its instruction. For a
 * call that is not recorded, they cost a branch.
 */
public final class Steps {
  private Steps() {}

  /** Comes before a call, a return, or the first instruction of a line that may throw. */
  @ForceInline
  public static void at(int token, int instruction) {
    if (token > 0) {
      StepEvents.place(token, instruction);
    }
  }

  /** Follows a conditional jump. */
  @ForceInline
  public static void fell(int token, int instruction) {
    if (token > 0) {
      StepEvents.step(token, STEP_FELL, instruction);
    }
  }

  /** At a target of a switch. */
  @ForceInline
  public static void arrived(int token, int instruction) {
    if (token > 0) {
      StepEvents.step(token, STEP_ARRIVED, instruction);
    }
  }

  @ForceInline
  public static void caught(int token, int instruction) {
    if (token > 0) {
      StepEvents.step(token, STEP_CAUGHT, instruction);
    }
  }

  /** What is stored in a local, or what the JDK has returned. */
  @ForceInline
  public static void value(long bits, int token, int method, int instruction) {
    if (token > 0) {
      StepEvents.value(token, method, STEP_VALUE, instruction, bits, null);
    }
  }

  @ForceInline
  public static void value(@Nullable Object ref, int token, int method, int instruction) {
    if (token > 0) {
      StepEvents.value(token, method, STEP_VALUE, instruction, 0, ref);
    }
  }

  /** What the JDK has returned for a key. */
  @ForceInline
  public static void keyed(
      @Nullable Object key, @Nullable Object ref, int token, int method, int instruction) {
    if (token > 0) {
      StepEvents.valueBeside(token, method, instruction, 0, ref, key, StepEvents.KEY);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, long bits, int token, int method, int instruction) {
    if (token > 0) {
      StepEvents.valueBeside(token, method, instruction, bits, null, array, index);
    }
  }

  @ForceInline
  public static void element(
      Object array, int index, @Nullable Object ref, int token, int method, int instruction) {
    if (token > 0) {
      StepEvents.valueBeside(token, method, instruction, 0, ref, array, index);
    }
  }
}
