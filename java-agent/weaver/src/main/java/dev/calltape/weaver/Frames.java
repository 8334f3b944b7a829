package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Constants;
import dev.calltape.weaver.classfile.Frame;
import dev.calltape.weaver.classfile.StackMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Follows a method's stack map frames, and makes those of its new code. */
final class Frames {
  private static final int[] NONE = {};

  /** By a store's opcode, from {@code ISTORE}. A stored reference may be of any class. */
  private static final int[] STORED = {
    Frame.INTEGER, Frame.LONG, Frame.FLOAT, Frame.DOUBLE, Frame.TOP
  };

  private final WovenMethod method;
  private final Constants constants;
  private final int receiver;
  private final Frame[] own;

  /**
   * By slot: the receiver's and parameters' types, or TOP once one has been seen to change. Added
   * frames keep what they can, because other agents expect parameters in every frame.
   */
  private final int[] steady;

  private final List<Frame> woven = new ArrayList<>();
  private Frame latest;
  private int passed;

  Frames(WovenMethod method) {
    this.method = method;
    constants = method.owner.editor.constants;
    receiver = Frame.typeOf(method.owner.file.name, constants);
    int first = method.isStatic ? 0 : 1;
    int[] locals = new int[first + method.parameters.length];
    for (int index = first; index < locals.length; index++) {
      locals[index] = Frame.typeOf(method.parameters[index - first], constants);
    }
    steady = new int[Frame.sizeOf(locals)];
    for (int index = first; index < locals.length; index++) {
      steady[method.slotOf(index - first)] = locals[index];
    }
    if (!method.isStatic) {
      steady[0] = receiver;
      locals[0] = method.isConstructor ? Frame.UNINITIALISED_THIS : receiver;
    }
    latest = new Frame(0, locals, NONE);
    own = StackMap.read(method.code, locals);
  }

  /** Returns whether the instruction has a frame. */
  boolean arriveAt(int pc) {
    if (passed == own.length || own[passed].place != pc) {
      return false;
    }
    latest = own[passed++];
    return true;
  }

  /** The last of the method's own that was passed, or else the one that its entry implies. */
  Frame latest() {
    return latest;
  }

  void passStore(int opcode, int slot) {
    int type = STORED[opcode - Opcodes.ISTORE];
    if (slot >= steady.length || (steady[slot] == type && opcode != Opcodes.ASTORE)) {
      return;
    }
    int first = slot > 0 && Frame.sizeOf(steady[slot - 1]) == 2 ? slot - 1 : slot;
    Arrays.fill(steady, first, Math.min(slot + Frame.sizeOf(type), steady.length), Frame.TOP);
  }

  /** For a method that has no token: moves its own frames to their new places. */
  void move() {
    for (Frame frame : own) {
      add(method.editor.positionOf(frame.place), frame.locals, frame.stack);
    }
  }

  /** Moves the method's own frames, and gives them the token. Only then can others be added. */
  void moveWithToken() {
    int[] locals = NONE;
    for (int index = 0; index < own.length; index++) {
      if (index == 0 || own[index].locals != own[index - 1].locals) {
        locals = extend(own[index].locals);
      }
      add(method.editor.positionOf(own[index].place), locals, own[index].stack);
    }
    if (method.isConstructor && steady[0] != receiver) {
      throw new IllegalStateException("it overwrites the local that holds this");
    }
  }

  /**
   * Adds a frame with the locals that hold throughout the method's body, on one side of a
   * constructor's super call.
   */
  void add(int position, Type onStack, boolean isThisUninitialised) {
    int[] locals = new int[steady.length];
    int count = 0;
    for (int slot = 0; slot < steady.length; slot += Frame.sizeOf(steady[slot])) {
      locals[count++] = steady[slot];
    }
    if (isThisUninitialised) {
      locals[0] = Frame.UNINITIALISED_THIS;
    }
    int[] stack = onStack.getSize() == 0 ? NONE : new int[] {Frame.typeOf(onStack, constants)};
    add(position, appendToken(Arrays.copyOf(locals, count)), stack);
  }

  List<Frame> woven() {
    return woven;
  }

  private void add(int position, int[] locals, int[] stack) {
    if (!method.owner.isInferred) {
      woven.add(new Frame(position, locals, stack));
    }
  }

  private int[] extend(int[] ownLocals) {
    int[] locals = appendToken(ownLocals);
    // Shrinkers and dead code leave `this` out of a frame. It is still there, and a constructor's
    // exit needs it.
    if (method.isConstructor && locals[0] == Frame.TOP) {
      locals[0] = receiver;
    }
    for (int index = 0, slot = 0; slot < steady.length; index++) {
      int held = locals[index];
      if (held != steady[slot] && !(slot == 0 && held == Frame.UNINITIALISED_THIS)) {
        Arrays.fill(steady, slot, Math.min(slot + Frame.sizeOf(held), steady.length), Frame.TOP);
      }
      slot += Frame.sizeOf(held);
    }
    return locals;
  }

  /** The slots between are TOP. */
  private int[] appendToken(int[] locals) {
    int unused = method.tokenSlot - Frame.sizeOf(locals);
    if (Frame.sizeOf(locals) > method.code.maxLocals) {
      throw new IllegalStateException("it has more locals than it declares");
    }
    int[] extended = Arrays.copyOf(locals, locals.length + unused + 1);
    extended[extended.length - 1] = Frame.INTEGER;
    if (method.loopsSlot() != method.tokenSlot) {
      extended[extended.length - 2] = Frame.typeOf(method.options.loops, constants);
    }
    return extended;
  }
}
