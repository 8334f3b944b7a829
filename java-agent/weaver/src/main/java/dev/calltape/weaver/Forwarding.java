package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Instructions;
import org.objectweb.asm.Opcodes;

/** Recognises code that does nothing but pass on what it was given. */
final class Forwarding {
  static final int NO_CALL = -1;
  static final int DOES_MORE = -2;

  private Forwarding() {}

  /**
   * The pc of the code's only call, or one of the constants above. Casts, boxing and null checks do
   * not count.
   */
  static int callOf(Code code, boolean mayReadFields) {
    int call = NO_CALL;
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      int opcode = code.opcodeAt(pc);
      if (isNeutral(code, pc) || (mayReadFields && opcode == Opcodes.GETFIELD)) {
        continue;
      }
      if (call != NO_CALL || opcode < Opcodes.INVOKEVIRTUAL || opcode > Opcodes.INVOKEINTERFACE) {
        return DOES_MORE;
      }
      call = pc;
    }
    return call;
  }

  private static boolean isNeutral(Code code, int pc) {
    int opcode = code.opcodeAt(pc);
    switch (opcode) {
      case Opcodes.CHECKCAST:
      case Opcodes.POP:
        return true;
      case Opcodes.LDC:
      case Instructions.LDC_W:
        return isNullCheck(code, code.after(pc));
      case Opcodes.GETSTATIC:
        return code.ownerAt(pc).equals("scala/runtime/BoxedUnit");
      case Opcodes.INVOKESTATIC:
        return isNullCheck(code, pc)
            || (code.ownerAt(pc).equals("scala/runtime/BoxesRunTime")
                && code.nameAt(pc).contains("boxTo"));
      default:
        return Instructions.isLoad(opcode) || Instructions.isReturn(opcode);
    }
  }

  private static boolean isNullCheck(Code code, int pc) {
    return pc < code.length
        && code.opcodeAt(pc) == Opcodes.INVOKESTATIC
        && code.ownerAt(pc).equals("kotlin/jvm/internal/Intrinsics")
        && code.nameAt(pc).startsWith("check");
  }
}
