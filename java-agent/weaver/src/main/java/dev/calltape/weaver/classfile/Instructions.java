package dev.calltape.weaver.classfile;

import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/** The forms of the JVM's instructions. It names those that ASM's {@link Opcodes} hides. */
public final class Instructions {
  public static final int LDC_W = 19;
  static final int LDC2_W = 20;
  static final int ILOAD_0 = 26;
  static final int ISTORE_0 = 59;
  static final int WIDE = 196;
  static final int GOTO_W = 200;
  static final int JSR_W = 201;

  private static final byte[] LENGTHS = new byte[256];

  static {
    setLength(1, Opcodes.NOP, Opcodes.MONITOREXIT);
    setLength(2, Opcodes.BIPUSH, Opcodes.ALOAD);
    setLength(3, Opcodes.SIPUSH, Opcodes.SIPUSH);
    setLength(3, LDC_W, LDC2_W);
    setLength(2, Opcodes.ISTORE, Opcodes.ASTORE);
    setLength(3, Opcodes.IINC, Opcodes.IINC);
    setLength(3, Opcodes.IFEQ, Opcodes.JSR);
    setLength(2, Opcodes.RET, Opcodes.RET);
    setLength(0, Opcodes.TABLESWITCH, Opcodes.LOOKUPSWITCH);
    setLength(3, Opcodes.GETSTATIC, Opcodes.ANEWARRAY);
    setLength(5, Opcodes.INVOKEINTERFACE, Opcodes.INVOKEDYNAMIC);
    setLength(2, Opcodes.NEWARRAY, Opcodes.NEWARRAY);
    setLength(3, Opcodes.CHECKCAST, Opcodes.INSTANCEOF);
    setLength(4, Opcodes.MULTIANEWARRAY, Opcodes.MULTIANEWARRAY);
    setLength(3, Opcodes.IFNULL, Opcodes.IFNONNULL);
    setLength(5, GOTO_W, JSR_W);
  }

  private Instructions() {}

  /** A jump or a switch. */
  public static boolean isBranch(int opcode) {
    return opcode >= Opcodes.IFNULL
        || (opcode >= Opcodes.IFEQ && opcode <= Opcodes.LOOKUPSWITCH && opcode != Opcodes.RET);
  }

  public static boolean callsSubroutine(int opcode) {
    return opcode == Opcodes.JSR || opcode == JSR_W;
  }

  public static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  /** It pushes a local, or a constant that needs no resolving, and so cannot throw. */
  public static boolean isPlainPush(int opcode) {
    return opcode <= Opcodes.SIPUSH || isLoad(opcode);
  }

  /** It pushes a local. */
  public static boolean isLoad(int opcode) {
    return opcode >= Opcodes.ILOAD && opcode < Opcodes.IALOAD;
  }

  public static boolean isSwitch(int opcode) {
    return opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH;
  }

  /** Zero if it varies, or if there is no such instruction. */
  static int lengthOf(int opcode) {
    return LENGTHS[opcode];
  }

  /** A switch's operands begin at a multiple of four. */
  static int switchTableOf(int instruction) {
    return (instruction + 4) & ~3;
  }

  private static void setLength(int length, int firstOpcode, int lastOpcode) {
    Arrays.fill(LENGTHS, firstOpcode, lastOpcode + 1, (byte) length);
  }
}
