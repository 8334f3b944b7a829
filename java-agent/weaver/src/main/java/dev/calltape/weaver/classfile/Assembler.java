package dev.calltape.weaver.classfile;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** Writes the instructions of a method's new code, each in its shortest form. */
public final class Assembler {
  final Bytes bytes;
  final Constants constants;

  /** See {@link FarJumps}. */
  final Map<Integer, Integer> farJumps = new HashMap<>();

  int maxStack;
  int maxLocals;

  Assembler(Code original, Constants constants) {
    this.constants = constants;
    bytes = new Bytes(original.length + original.length / 4 + 64);
    maxStack = original.maxStack;
    maxLocals = original.maxLocals;
  }

  public int position() {
    return bytes.size();
  }

  /** Locals are counted as they are used, but the stack is not. */
  public void requireStack(int slots) {
    maxStack = Math.max(maxStack, slots);
  }

  /** One without operands. */
  public void instruction(int opcode) {
    bytes.write(opcode);
  }

  /** Takes one of {@code ILOAD} to {@code ALOAD}, or of {@code ISTORE} to {@code ASTORE}. */
  public void local(int opcode, int slot) {
    boolean isLoad = opcode <= Opcodes.ALOAD;
    int sort = opcode - (isLoad ? Opcodes.ILOAD : Opcodes.ISTORE);
    // Every second sort is wide: int, long, float, double, reference.
    maxLocals = Math.max(maxLocals, slot + 1 + sort % 2);
    if (slot < 4) {
      bytes.write((isLoad ? Instructions.ILOAD_0 : Instructions.ISTORE_0) + 4 * sort + slot);
    } else if (slot <= 0xff) {
      bytes.writeShort(opcode << 8 | slot);
    } else {
      bytes.write(Instructions.WIDE);
      withShort(opcode, slot);
    }
  }

  /** One that fits a short. */
  public void pushNumber(int value) {
    if (value >= -1 && value <= 5) {
      instruction(Opcodes.ICONST_0 + value);
    } else if (value == (byte) value) {
      bytes.writeShort(Opcodes.BIPUSH << 8 | (value & 0xff));
    } else {
      withShort(Opcodes.SIPUSH, value);
    }
  }

  public void pushConstant(int index) {
    if (index <= 0xff) {
      bytes.writeShort(Opcodes.LDC << 8 | index);
    } else {
      withShort(Instructions.LDC_W, index);
    }
  }

  /** Takes the index of the field's constant. */
  public void getField(int index) {
    withShort(Opcodes.GETFIELD, index);
  }

  /** Of a method of a class, and not of an interface. */
  public void call(int opcode, String owner, String name, String descriptor) {
    withShort(opcode, constants.method(owner, name, descriptor));
  }

  /** Returns what {@link #aim} takes. */
  public int jump(int opcode) {
    withShort(opcode, 0);
    return position() - 3;
  }

  public void aim(int jump, int target) {
    int distance = target - jump;
    boolean isNear = distance == (short) distance;
    bytes.setShort(jump + 1, isNear ? distance : 0);
    if (!isNear) {
      farJumps.put(jump, target);
    }
  }

  private void withShort(int opcode, int operand) {
    bytes.write(opcode);
    bytes.writeShort(operand);
  }
}
