package dev.calltape.weaver.classfile;

import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Reads and writes the attribute that holds a method's frames, each relative to the one before. */
public final class StackMap {
  static final String ATTRIBUTE = "StackMapTable";

  // The kinds of frame. The first two add a short distance, and the last but one a count of locals.
  private static final int SAME = 0;
  private static final int ONE_ON_STACK = 64;
  private static final int RESERVED = 128;
  private static final int ONE_ON_STACK_FAR = 247;
  private static final int SAME_FAR = 251;
  private static final int FULL = 255;

  private static final int[] NONE = {};

  private final ClassFile file;
  private int offset;

  private StackMap(ClassFile file, int offset) {
    this.file = file;
    this.offset = offset;
  }

  /** Takes the locals with which the method is entered. */
  public static Frame[] read(Code code, int[] entryLocals) {
    int attribute = code.file.version < Opcodes.V1_6 ? 0 : code.find(ATTRIBUTE);
    Frame[] frames = new Frame[attribute == 0 ? 0 : code.file.shortAt(attribute + 6)];
    StackMap map = new StackMap(code.file, attribute + 8);
    Frame previous = new Frame(-1, entryLocals, NONE);
    for (int index = 0; index < frames.length; index++) {
      previous = map.readFrame(previous);
      frames[index] = previous;
    }
    return frames;
  }

  static void write(Bytes out, List<Frame> frames, CodeEditor code) {
    int content = out.beginAttribute(code.out.constants.stackMapName());
    out.writeShort(frames.size());
    Frame previous = null;
    for (Frame frame : frames) {
      int distance = previous == null ? frame.place : frame.place - previous.place - 1;
      boolean isStackEmpty = frame.stack.length == 0;
      if (previous == null
          || frame.stack.length > 1
          || !Arrays.equals(frame.locals, previous.locals)) {
        out.write(FULL);
        out.writeShort(distance);
        out.writeShort(frame.locals.length);
        writeTypes(out, frame.locals, code);
        out.writeShort(frame.stack.length);
      } else if (distance < ONE_ON_STACK) {
        out.write((isStackEmpty ? SAME : ONE_ON_STACK) + distance);
      } else {
        out.write(isStackEmpty ? SAME_FAR : ONE_ON_STACK_FAR);
        out.writeShort(distance);
      }
      writeTypes(out, frame.stack, code);
      previous = frame;
    }
    out.endAttribute(content);
  }

  private static void writeTypes(Bytes out, int[] types, CodeEditor code) {
    for (int type : types) {
      int tag = Frame.tagOf(type);
      out.write(tag);
      if (tag >= Frame.OBJECT) {
        int operand = Frame.operandOf(type);
        out.writeShort(tag == Frame.OBJECT ? operand : code.positionOfCopy(operand));
      }
    }
  }

  private Frame readFrame(Frame previous) {
    int kind = file.byteAt(offset++);
    if (kind >= RESERVED && kind < ONE_ON_STACK_FAR) {
      throw new IllegalStateException("its stack map frames are malformed");
    }
    int pc = previous.place + 1 + (kind < RESERVED ? kind % ONE_ON_STACK : readShort());
    int[] locals = previous.locals;
    int[] stack = NONE;
    if (kind == FULL) {
      locals = readTypes(NONE, readShort());
      stack = readTypes(NONE, readShort());
    } else if (kind > ONE_ON_STACK_FAR) {
      locals = readTypes(locals, kind - SAME_FAR);
    } else if (kind >= ONE_ON_STACK) {
      stack = readTypes(NONE, 1);
    }
    return new Frame(pc, locals, stack);
  }

  /** Appends so many types, or takes as many off if the count is negative. */
  private int[] readTypes(int[] before, int count) {
    int[] types = count == 0 ? before : Arrays.copyOf(before, before.length + count);
    for (int index = before.length; index < types.length; index++) {
      int tag = file.byteAt(offset++);
      int operand = tag < Frame.OBJECT ? 0 : readShort();
      types[index] =
          Frame.withOperand(tag, tag == Frame.OBJECT ? file.firstIndexOfClass(operand) : operand);
    }
    return types;
  }

  private int readShort() {
    offset += 2;
    return file.shortAt(offset - 2);
  }
}
