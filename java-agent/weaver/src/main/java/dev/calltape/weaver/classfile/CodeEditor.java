package dev.calltape.weaver.classfile;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/**
 * Makes a method's new code. Its user comes to each original instruction in turn: it calls {@link
 * #arriveAt}, and then writes what it likes to {@link #out}, around a {@link #copy} of the
 * instruction or in its place. Jumps and tables follow the instructions that they name.
 */
public final class CodeEditor {
  private static final int MAX_COUNT = 0xffff;

  public final Code original;
  public final Assembler out;
  public final ExceptionTable handlers = new ExceptionTable();

  /** By pc, one more than the position where control arrives; zero within an instruction. */
  private final int[] arrivals;

  /** By pc, the position of the instruction itself. */
  private final int[] copies;

  private final BitSet branches = new BitSet();

  /** Positions by pc. */
  private final Map<Integer, Integer> earlyEnds = new HashMap<>();

  public CodeEditor(Code original, Constants constants) {
    this.original = original;
    out = new Assembler(original, constants);
    arrivals = new int[original.length + 1];
    copies = new int[original.length];
  }

  /** What led to this instruction leads to what is written next. */
  public void arriveAt(int pc) {
    arrivals[pc] = out.position() + 1;
  }

  /** The handlers whose ranges end before this instruction do not cover what is written next. */
  public void endGuardsAt(int pc) {
    earlyEnds.put(pc, out.position());
  }

  public void copy(int pc) {
    int opcode = original.opcodeAt(pc);
    copies[pc] = out.position();
    int from = pc;
    if (Instructions.isBranch(opcode)) {
      branches.set(pc);
    }
    if (Instructions.isSwitch(opcode)) {
      out.instruction(opcode);
      while (out.position() % 4 != 0) {
        out.bytes.write(0);
      }
      from = Instructions.switchTableOf(pc);
    }
    out.bytes.write(original.file.bytes, original.start + from, original.after(pc) - from);
  }

  /** Follows the last original instruction. Further code and handlers may follow it. */
  public void endOriginal() {
    arriveAt(original.length);
    for (int pc = branches.nextSetBit(0); pc >= 0; pc = branches.nextSetBit(pc + 1)) {
      aimBranch(pc);
    }
    for (Handler own : original.handlers) {
      int end = earlyEnds.getOrDefault(own.end, positionOf(own.end));
      handlers.add(positionOf(own.start), end, positionOf(own.target), own.type);
    }
  }

  public int positionOf(int pc) {
    if (pc < 0 || pc > original.length || arrivals[pc] == 0) {
      throw new IllegalStateException("its code is malformed");
    }
    return arrivals[pc] - 1;
  }

  /** The JVM lets the tables for debuggers point into the middle of an instruction. */
  int positionNear(int pc) {
    int instruction = Math.min(pc, original.length);
    while (arrivals[instruction] == 0) {
      instruction--;
    }
    return arrivals[instruction] - 1;
  }

  int positionOfCopy(int pc) {
    return copies[pc];
  }

  boolean fits() {
    return out.position() <= MAX_COUNT
        && out.maxLocals <= MAX_COUNT
        && handlers.size() <= MAX_COUNT;
  }

  /** Writes the {@code Code} attribute. */
  void writeTo(Bytes method, List<Frame> frames) {
    int content = method.beginAttribute(original.file.shortAt(original.attribute));
    method.writeShort(Math.min(out.maxStack, MAX_COUNT));
    method.writeShort(out.maxLocals);
    method.writeInt(out.position());
    method.append(out.bytes);
    handlers.writeTo(method);
    int countOffset = method.size();
    method.writeShort(0);
    int count = 0;
    if (!frames.isEmpty()) {
      StackMap.write(method, frames, this);
      count++;
    }
    for (int attribute : original.attributes) {
      count += CodeAttributes.copy(attribute, this, method) ? 1 : 0;
    }
    method.setShort(countOffset, count);
    method.endAttribute(content);
  }

  private void aimBranch(int pc) {
    int opcode = original.opcodeAt(pc);
    if (Instructions.isSwitch(opcode)) {
      int table = Instructions.switchTableOf(pc);
      int shift = Instructions.switchTableOf(copies[pc]) - table;
      aimWide(pc, table, shift);
      int end = original.after(pc);
      int step = opcode == Opcodes.TABLESWITCH ? 4 : 8;
      for (int operand = table + 12; operand < end; operand += step) {
        aimWide(pc, operand, shift);
      }
    } else if (opcode >= Instructions.GOTO_W) {
      aimWide(pc, pc + 1, copies[pc] - pc);
    } else {
      out.aim(copies[pc], positionOf(pc + (short) original.shortAt(pc + 1)));
    }
  }

  private void aimWide(int pc, int operand, int shift) {
    out.bytes.setInt(operand + shift, positionOf(pc + original.intAt(operand)) - copies[pc]);
  }
}
