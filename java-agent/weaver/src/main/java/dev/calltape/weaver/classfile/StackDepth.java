package dev.calltape.weaver.classfile;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Counts the slots on the operand stack, in code that has its frames. */
public final class StackDepth {
  /** By opcode, for the instructions whose operands do not matter. */
  private static final byte[] CHANGES = {
    0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1, 2, 2, 1, 1, 1, 1, 2, // nop, constants
    1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, // loads
    -1, 0, -1, 0, -1, -1, -1, -1, // loads from arrays
    -1, -2, -1, -2, -1, // stores
    -1, -1, -1, -1, -2, -2, -2, -2, -1, -1, -1, -1, -2, -2, -2, -2, -1, -1, -1, -1, // short stores
    -3, -4, -3, -4, -3, -3, -3, -3, // stores in arrays
    -1, -2, 1, 1, 1, 2, 2, 2, 0, // pop, dup, swap
    -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, -1, -2, // add to rem
    0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -2, -1, -2, -1, -2, 0, // neg, shifts, logic, iinc
    1, 0, 1, -1, -1, 0, 0, 1, 1, -1, 0, -1, 0, 0, 0, // conversions
    -3, -1, -1, -3, -3, // comparisons
    -1, -1, -1, -1, -1, -1, -2, -2, -2, -2, -2, -2, -2, -2, // conditional jumps
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, // goto to return, which a frame follows
    0, 0, 0, 0, 0, 0, 0, 0, 0, // fields and calls
    1, 0, 0, 0, 0, 0, 0, -1, -1, // new to monitorexit
    0, 0, -1, -1, 0, 0, // wide to jsr_w
  };

  private StackDepth() {}

  /** Ahead of the instruction at the pc. Takes the last frame at or before it. */
  public static int at(Code code, int pc, Frame frame) {
    int depth = Frame.sizeOf(frame.stack);
    for (int passed = frame.place; passed < pc; passed = code.after(passed)) {
      depth += changeAt(code, passed);
    }
    return depth;
  }

  private static int changeAt(Code code, int pc) {
    int opcode = code.opcodeAt(pc);
    switch (opcode) {
      case Opcodes.GETSTATIC:
        return fieldSizeAt(code, pc);
      case Opcodes.PUTSTATIC:
        return -fieldSizeAt(code, pc);
      case Opcodes.GETFIELD:
        return fieldSizeAt(code, pc) - 1;
      case Opcodes.PUTFIELD:
        return -fieldSizeAt(code, pc) - 1;
      case Opcodes.INVOKEVIRTUAL:
      case Opcodes.INVOKESPECIAL:
      case Opcodes.INVOKEINTERFACE:
        return changeByCallWithReceiver(code, pc);
      case Opcodes.INVOKESTATIC:
      case Opcodes.INVOKEDYNAMIC:
        return changeByCallWithReceiver(code, pc) + 1;
      case Opcodes.MULTIANEWARRAY:
        return 1 - code.byteAt(pc + 3);
      case Instructions.WIDE:
        return CHANGES[code.byteAt(pc + 1)];
      default:
        return CHANGES[opcode];
    }
  }

  private static int fieldSizeAt(Code code, int pc) {
    char sort = code.descriptorAt(pc).charAt(0);
    return sort == 'J' || sort == 'D' ? 2 : 1;
  }

  private static int changeByCallWithReceiver(Code code, int pc) {
    int sizes = Type.getArgumentsAndReturnSizes(code.descriptorAt(pc));
    return (sizes & 3) - (sizes >> 2);
  }
}
