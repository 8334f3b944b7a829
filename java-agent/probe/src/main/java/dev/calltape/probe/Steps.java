package dev.calltape.probe;

import static dev.calltape.probe.Shared.STEP_ARRIVED;
import static dev.calltape.probe.Shared.STEP_CAUGHT;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The probes within a method that has no loop. Each ends with the index of its instruction. For a
 * call that is not recorded, they cost a branch.
 *
 * <p>One that takes a {@code place} does the work of the {@link #at} that would follow it, unless
 * that is negative. Each call in a woven method is work for the JIT.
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
  public static void fell(int token, int instruction, int place) {
    if (token > 0) {
      StepEvents.fell(token, instruction, place);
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
  public static void value(long bits, int token, int method, int instruction, int place) {
    if (token > 0) {
      StepEvents.valueBefore(token, method, instruction, bits, null, place);
    }
  }

  @ForceInline
  public static void value(
      @Nullable Object ref, int token, int method, int instruction, int place) {
    if (token > 0) {
      StepEvents.valueBefore(token, method, instruction, 0, ref, place);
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
