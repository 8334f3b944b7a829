package dev.calltape.probe;

import static dev.calltape.probe.Shared.HANDLE_PLACE;
import static dev.calltape.probe.Shared.STEP_FELL;
import static dev.calltape.probe.Shared.STEP_KIND_BITS;
import static dev.calltape.probe.Shared.STEP_VALUE;
import static dev.calltape.probe.Shared.TOKEN_RESULT;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Hands the steps of a call to the native library, whose {@code step.rs} says what they mean. A
 * stack overflow is swallowed as in {@link Events}, and the tape is told at the next step.
 */
final class StepEvents {
  /** In place of an index. */
  static final int KEY = -1;

  private static boolean hasLostAny;

  private StepEvents() {}

  @DontInline
  static void place(int token, int instruction) {
    if (hasSteps(token)) {
      writePlace(token, instruction);
    }
  }

  @DontInline
  static void fell(int token, int instruction, int place) {
    step(token, STEP_FELL, instruction);
    placeIfAny(token, place);
  }

  @DontInline
  static void valueBefore(
      int token, int method, int instruction, long bits, @Nullable Object ref, int place) {
    value(token, method, STEP_VALUE, instruction, bits, ref);
    placeIfAny(token, place);
  }

  @ForceInline
  private static void placeIfAny(int token, int place) {
    if (place >= 0 && hasSteps(token)) {
      writePlace(token, place);
    }
  }

  /** It does not cross: the next event takes the place along. */
  @ForceInline
  static void writePlace(int token, int instruction) {
    try {
      long recording = Recordings.current();
      long word = (long) token << 32 | instruction;
      if (recording != 0 && Control.IS_AHEAD_OF_TIME) {
        Bridge.setPlace(recording, word);
      } else if (recording != 0) {
        Words.put(recording + HANDLE_PLACE, word);
      }
    } catch (VirtualMachineError overflow) {
      hasLostAny = true;
    }
  }

  @DontInline
  static void step(int token, int kind, int instruction) {
    try {
      long recording = recordingOf(token);
      if (recording != 0) {
        Bridge.step(recording, token, instruction << STEP_KIND_BITS | kind);
      }
    } catch (VirtualMachineError overflow) {
      hasLostAny = true;
    }
  }

  @DontInline
  static void value(
      int token, int method, int kind, int instruction, long bits, @Nullable Object ref) {
    try {
      long recording = recordingOf(token);
      if (recording != 0) {
        long taken = bits | Values.take(recording, 0, ref);
        Bridge.stepWithValue(
            recording, token, method, instruction << STEP_KIND_BITS | kind, taken, ref);
      }
    } catch (VirtualMachineError overflow) {
      hasLostAny = true;
    }
  }

  /** The other object is the array that has got the value, or the key that it was got by. */
  @DontInline
  static void valueBeside(
      int token,
      int method,
      int instruction,
      long bits,
      @Nullable Object ref,
      @Nullable Object other,
      int index) {
    try {
      long recording = recordingOf(token);
      if (recording != 0) {
        Bridge.stepBeside(
            recording,
            token,
            method,
            instruction << STEP_KIND_BITS | STEP_VALUE,
            bits | Values.take(recording, 0, ref),
            ref,
            index == KEY ? Values.take(recording, 1, other) : Values.describe(other),
            other,
            index);
      }
    } catch (VirtualMachineError overflow) {
      hasLostAny = true;
    }
  }

  @DontInline
  static void leftLoop(int token, int next, long passes) {
    try {
      long recording = recordingOf(token);
      if (recording != 0) {
        Bridge.leftLoop(recording, token, next, passes);
      }
    } catch (VirtualMachineError overflow) {
      hasLostAny = true;
    }
  }

  /** Whether the call has a row of its own, from its entry on. */
  static boolean hasSteps(int token) {
    return token > 0 && (token & TOKEN_RESULT) != 0;
  }

  private static long recordingOf(int token) {
    if (hasLostAny) {
      Bridge.lostSteps();
      hasLostAny = false;
    }
    return hasSteps(token) ? Recordings.current() : 0;
  }
}
