package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** The locals of a method's stack map frames, once the token is among them. */
final class Frames {
  private final WovenMethod method;

  /**
   * By slot: the receiver's and parameters' types, or TOP once one has been seen to change. Added
   * frames keep what they can, because other agents expect parameters in every frame.
   */
  private final List<Object> steady = new ArrayList<>();

  Frames(WovenMethod method) {
    this.method = method;
    if (!method.isStatic) {
      steady.add(method.className);
    }
    for (Type parameter : method.parameters) {
      addBySlot(steady, typeOf(parameter));
    }
  }

  static Object typeOf(Type type) {
    switch (type.getSort()) {
      case Type.LONG:
        return Opcodes.LONG;
      case Type.DOUBLE:
        return Opcodes.DOUBLE;
      case Type.FLOAT:
        return Opcodes.FLOAT;
      default:
        return Operands.isReference(type) ? type.getInternalName() : Opcodes.INTEGER;
    }
  }

  /** Takes one of the method's own frames, and returns its locals with the token. */
  Object[] extend(Object[] locals, int count) {
    List<Object> bySlot = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      addBySlot(bySlot, locals[index]);
    }
    // Shrinkers and dead code leave `this` out of a frame. It is still there, and a constructor's
    // exit needs it.
    if (method.isConstructor()
        && keepsReceiver()
        && (bySlot.isEmpty() || bySlot.get(0).equals(Opcodes.TOP))) {
      bySlot.subList(0, Math.min(1, bySlot.size())).clear();
      bySlot.add(0, method.className);
    }
    for (int slot = 0; slot < steady.size(); slot++) {
      Object held = slot < bySlot.size() ? bySlot.get(slot) : Opcodes.TOP;
      if (!held.equals(steady.get(slot))
          && !(slot == 0 && held.equals(Opcodes.UNINITIALIZED_THIS))) {
        steady.set(slot, Opcodes.TOP);
      }
    }
    return withToken(bySlot);
  }

  /** Takes a store instruction. A stored reference may be of any class. */
  void stored(int opcode, int slot) {
    Object[] types = {Opcodes.INTEGER, Opcodes.LONG, Opcodes.FLOAT, Opcodes.DOUBLE, Opcodes.TOP};
    Object type = types[opcode - Opcodes.ISTORE];
    if (slot >= steady.size() || (steady.get(slot).equals(type) && opcode != Opcodes.ASTORE)) {
      return;
    }
    int first = slot > 0 && isWide(steady.get(slot - 1)) ? slot - 1 : slot;
    int last = Math.min(isWide(type) ? slot + 1 : slot, steady.size() - 1);
    for (int overwritten = first; overwritten <= last; overwritten++) {
      steady.set(overwritten, Opcodes.TOP);
    }
  }

  boolean keepsReceiver() {
    return steady.get(0).equals(method.className);
  }

  /**
   * The locals that hold throughout the method's body, on one side of a constructor's super call.
   */
  Object[] throughout(boolean isThisUninitialised) {
    List<Object> bySlot = new ArrayList<>(steady);
    if (isThisUninitialised) {
      bySlot.set(0, Opcodes.UNINITIALIZED_THIS);
    }
    return withToken(bySlot);
  }

  private Object[] withToken(List<Object> bySlot) {
    List<Object> locals = new ArrayList<>();
    int slot = 0;
    while (slot < method.tokenSlot) {
      Object type = slot < bySlot.size() ? bySlot.get(slot) : Opcodes.TOP;
      locals.add(type);
      slot += isWide(type) ? 2 : 1;
    }
    locals.add(Opcodes.INTEGER);
    return locals.toArray();
  }

  private static void addBySlot(List<Object> bySlot, Object type) {
    bySlot.add(type);
    if (isWide(type)) {
      bySlot.add(Opcodes.TOP);
    }
  }

  private static boolean isWide(Object type) {
    return Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type);
  }
}
