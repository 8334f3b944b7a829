package dev.calltape.weaver.classfile;

import org.objectweb.asm.Type;

/**
 * A stack map frame. A type is its tag in the class file, with any operand above the lowest byte. A
 * long or a double is one element. Frames may share their arrays.
 */
public final class Frame {
  public static final int TOP = 0;
  public static final int INTEGER = 1;
  public static final int FLOAT = 2;
  public static final int DOUBLE = 3;
  public static final int LONG = 4;
  public static final int UNINITIALISED_THIS = 6;

  /** Its operand is the index of a class. */
  static final int OBJECT = 7;

  /** Its operand is the pc of a {@code new}. */
  static final int UNINITIALISED = 8;

  /** A pc in a frame that was read, and a position in one that is to be written. */
  public final int place;

  public final int[] locals;
  public final int[] stack;

  public Frame(int place, int[] locals, int[] stack) {
    this.place = place;
    this.locals = locals;
    this.stack = stack;
  }

  public static int typeOf(Type type, Constants constants) {
    switch (type.getSort()) {
      case Type.LONG:
        return LONG;
      case Type.DOUBLE:
        return DOUBLE;
      case Type.FLOAT:
        return FLOAT;
      case Type.ARRAY:
      case Type.OBJECT:
        return typeOf(type.getInternalName(), constants);
      default:
        return INTEGER;
    }
  }

  public static int typeOf(String className, Constants constants) {
    return withOperand(OBJECT, constants.classNamed(className));
  }

  /** Whether it is an object made with {@code new} whose constructor has not been called. */
  public static boolean isPending(int type) {
    return tagOf(type) == UNINITIALISED;
  }

  public static int sizeOf(int type) {
    return type == LONG || type == DOUBLE ? 2 : 1;
  }

  public static int sizeOf(int[] types) {
    int slots = 0;
    for (int type : types) {
      slots += sizeOf(type);
    }
    return slots;
  }

  static int withOperand(int tag, int operand) {
    return operand << 8 | tag;
  }

  static int tagOf(int type) {
    return type & 0xff;
  }

  static int operandOf(int type) {
    return type >>> 8;
  }
}
