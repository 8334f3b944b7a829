package dev.calltape.weaver.classfile;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

/** A method's code as it was given. Its instructions are read in place, each by its pc. */
public final class Code {
  public final int maxStack;
  public final int maxLocals;
  public final int length;
  public final Handler[] handlers;

  final ClassFile file;

  /** The offsets of the {@code Code} attribute, of the first instruction, and of its own ones. */
  final int attribute;

  final int start;
  final int[] attributes;

  Code(ClassFile file, int attribute) {
    this.file = file;
    this.attribute = attribute;
    maxStack = file.shortAt(attribute + 6);
    maxLocals = file.shortAt(attribute + 8);
    length = file.intAt(attribute + 10);
    start = attribute + 14;
    int offset = start + length + 2;
    handlers = new Handler[file.shortAt(offset - 2)];
    for (int index = 0; index < handlers.length; index++, offset += 8) {
      handlers[index] =
          new Handler(
              file.shortAt(offset),
              file.shortAt(offset + 2),
              file.shortAt(offset + 4),
              file.shortAt(offset + 6));
    }
    attributes = new int[file.shortAt(offset)];
    offset += 2;
    for (int index = 0; index < attributes.length; index++) {
      attributes[index] = offset;
      offset = file.skipAttribute(offset);
    }
  }

  public int opcodeAt(int pc) {
    return byteAt(pc);
  }

  /** The pc of the next instruction. */
  public int after(int pc) {
    int fixed = Instructions.lengthOf(opcodeAt(pc));
    long next = fixed > 0 ? pc + fixed : afterIrregular(pc);
    if (next <= pc || next > length) {
      throw new IllegalStateException("its code is malformed");
    }
    return (int) next;
  }

  /** One of {@code ISTORE} to {@code ASTORE} for any form of those, else zero. */
  public int storeAt(int pc) {
    int opcode = opcodeAt(pc) == Instructions.WIDE ? byteAt(pc + 1) : opcodeAt(pc);
    if (opcode < Opcodes.ISTORE || opcode >= Opcodes.IASTORE) {
      return 0;
    }
    return opcode <= Opcodes.ASTORE
        ? opcode
        : Opcodes.ISTORE + (opcode - Instructions.ISTORE_0) / 4;
  }

  public int slotStoredAt(int pc) {
    int opcode = opcodeAt(pc);
    if (opcode == Instructions.WIDE) {
      return shortAt(pc + 2);
    }
    return opcode <= Opcodes.ASTORE ? byteAt(pc + 1) : (opcode - Instructions.ISTORE_0) % 4;
  }

  /** Where a goto or a conditional jump leads, or -1 for any other instruction. */
  public int jumpTargetAt(int pc) {
    int opcode = opcodeAt(pc);
    boolean jumps =
        (opcode >= Opcodes.IFEQ && opcode <= Opcodes.GOTO)
            || opcode == Opcodes.IFNULL
            || opcode == Opcodes.IFNONNULL;
    return jumps ? pc + (short) shortAt(pc + 1) : -1;
  }

  /** Of the field or the method that the instruction names. */
  public int constantAt(int pc) {
    return shortAt(pc + 1);
  }

  /** For a cast. */
  public String classAt(int pc) {
    return file.classOf(constantAt(pc));
  }

  public String ownerAt(int pc) {
    return file.ownerOf(constantAt(pc));
  }

  public String nameAt(int pc) {
    return file.nameOf(shortAt(pc + 1));
  }

  public String descriptorAt(int pc) {
    return file.descriptorOf(shortAt(pc + 1));
  }

  /** The method that a lambda or a method reference calls, if this invokedynamic makes one. */
  public @Nullable Handle lambdaTargetAt(int pc) {
    return file.lambdaTargetOf(shortAt(pc + 1));
  }

  public boolean hasFrames() {
    return find(StackMap.ATTRIBUTE) != 0;
  }

  /** The offset of the code's attribute with this name, or zero. */
  int find(String attributeName) {
    return file.findAttribute(start + length + 2 + 8 * handlers.length, attributeName);
  }

  int byteAt(int pc) {
    return file.byteAt(start + pc);
  }

  int shortAt(int pc) {
    return file.shortAt(start + pc);
  }

  int intAt(int pc) {
    return file.intAt(start + pc);
  }

  private long afterIrregular(int pc) {
    int table = Instructions.switchTableOf(pc);
    switch (opcodeAt(pc)) {
      case Instructions.WIDE:
        return pc + (byteAt(pc + 1) == Opcodes.IINC ? 6L : 4L);
      case Opcodes.TABLESWITCH:
        return table + 12 + 4 * (1L + intAt(table + 8) - intAt(table + 4));
      case Opcodes.LOOKUPSWITCH:
        return table + 8 + 8L * intAt(table + 4);
      default:
        return pc;
    }
  }
}
