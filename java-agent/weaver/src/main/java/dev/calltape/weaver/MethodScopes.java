package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts the hooks that are scopes around one method's body and around its calls. Their tokens lie in
 * new locals, and each scope ends before any handler of the method's sees an exception.
 */
final class MethodScopes extends MethodVisitor {
  private static final String OBJECT = "java/lang/Object";
  private static final Object[] THROWN = {"java/lang/Throwable"};
  private static final int MOST_OPERANDS = 4;

  private final MethodNode method;
  private final List<Hook> hooks;
  private final List<Type> locals;
  private final String scopes;
  private final @Nullable AnalyzerAdapter frames;
  private final @Nullable Hook within;
  private final Label body = new Label();

  /** The slot after this has the token of a call, and those after that its arguments. */
  private final int bodySlot;

  private int usedSlots;

  /** For each call with a scope: its start, its end and its handler. */
  private final List<Label[]> calls = new ArrayList<>();

  private Iterator<Label[]> nextCall = calls.iterator();

  /** {@code next} keeps track of frames, if the class has any. */
  MethodScopes(
      MethodVisitor next, MethodNode method, List<Hook> hooks, List<Type> locals, String scopes) {
    super(Opcodes.ASM9, next);
    this.method = method;
    this.hooks = hooks;
    this.locals = locals;
    this.scopes = scopes;
    frames = next instanceof AnalyzerAdapter ? (AnalyzerAdapter) next : null;
    Hook first = null;
    for (Hook hook : hooks) {
      first = first == null && hook.place.equals(Hook.WITHIN) ? hook : first;
    }
    within = first;
    bodySlot = method.maxLocals;
    usedSlots = bodySlot + 2;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    // The first handler in the table that covers an instruction is the one that runs.
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) node;
        if (around(call.getOpcode(), call.owner, call.name, call.desc) != null) {
          Label[] labels = {new Label(), new Label(), new Label()};
          calls.add(labels);
          super.visitTryCatchBlock(labels[0], labels[1], labels[2], null);
        }
      }
    }
    nextCall = calls.iterator();
    if (within != null) {
      within.emit(mv, locals, 0);
      super.visitVarInsn(Opcodes.ASTORE, bodySlot);
      super.visitLabel(body);
    }
  }

  @Override
  public void visitFrame(int type, int count, Object[] given, int stackSize, Object[] stack) {
    List<Object> all = new ArrayList<>();
    int slots = 0;
    for (int index = 0; index < count; index++) {
      all.add(given[index]);
      slots += isWide(given[index]) ? 2 : 1;
    }
    for (; within != null && slots <= bodySlot; slots++) {
      all.add(slots == bodySlot ? OBJECT : Opcodes.TOP);
    }
    super.visitFrame(type, all.size(), all.toArray(), stackSize, stack);
  }

  @Override
  public void visitInsn(int opcode) {
    if (within != null && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      leave("leave", method.desc.endsWith(")Z") ? "Z" : "", bodySlot);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Hook hook = around(opcode, owner, name, descriptor);
    if (hook == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      return;
    }
    Label[] labels = nextCall.next();
    begin(hook, Type.getArgumentTypes(descriptor));
    super.visitLabel(labels[0]);
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    super.visitLabel(labels[1]);
    int result = Type.getReturnType(descriptor).getSort();
    String passed = result == Type.BOOLEAN ? "Z" : result == Type.OBJECT ? "L" + OBJECT + ";" : "";
    leave("leave", passed, bodySlot + 1);
    addHandlerInPlace(labels[2]);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (within != null) {
      Label handler = new Label();
      super.visitLabel(handler);
      super.visitTryCatchBlock(body, handler, handler, null);
      if (frames != null) {
        visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, THROWN);
      }
      rethrow(bodySlot);
    }
    super.visitMaxs(maxStack + MOST_OPERANDS, usedSlots);
  }

  private @Nullable Hook around(int opcode, String owner, String name, String descriptor) {
    for (Hook hook : hooks) {
      if (hook.isAround(opcode, owner, name, descriptor)) {
        return hook;
      }
    }
    return null;
  }

  /** The arguments are put aside meanwhile, which leaves the receiver on top. */
  private void begin(Hook hook, Type[] arguments) {
    int slot = bodySlot + 2;
    for (Type argument : arguments) {
      slot += argument.getSize();
    }
    usedSlots = Math.max(usedSlots, slot);
    for (int index = arguments.length - 1; index >= 0; index--) {
      slot -= arguments[index].getSize();
      super.visitVarInsn(arguments[index].getOpcode(Opcodes.ISTORE), slot);
    }
    hook.emit(mv, locals, slot);
    super.visitVarInsn(Opcodes.ASTORE, bodySlot + 1);
    for (Type argument : arguments) {
      super.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
  }

  /** Right behind its call, the handler lies in the same try blocks. */
  private void addHandlerInPlace(Label handler) {
    boolean isKnown = frames != null && frames.locals != null;
    Object[] held = frames != null && isKnown ? asInFrame(frames.locals) : THROWN;
    Object[] stack = frames != null && isKnown ? asInFrame(frames.stack) : THROWN;
    Label after = new Label();
    super.visitJumpInsn(Opcodes.GOTO, after);
    super.visitLabel(handler);
    if (isKnown) {
      super.visitFrame(Opcodes.F_NEW, held.length, held, 1, THROWN);
    }
    rethrow(bodySlot + 1);
    super.visitLabel(after);
    if (isKnown) {
      super.visitFrame(Opcodes.F_NEW, held.length, held, stack.length, stack);
    }
    // The next instruction may have a frame of its own.
    super.visitInsn(Opcodes.NOP);
  }

  private void rethrow(int tokenSlot) {
    leave("threw", "L" + OBJECT + ";", tokenSlot);
    super.visitInsn(Opcodes.ATHROW);
  }

  /** {@code passed} is the type of the value on top of the stack, if the probe is to see that. */
  private void leave(String probe, String passed, int tokenSlot) {
    if (!passed.isEmpty()) {
      super.visitInsn(Opcodes.DUP);
    }
    super.visitVarInsn(Opcodes.ALOAD, tokenSlot);
    String descriptor = "(" + passed + "L" + OBJECT + ";)V";
    super.visitMethodInsn(Opcodes.INVOKESTATIC, scopes, probe, descriptor, false);
  }

  /** A frame has one entry for a value that takes two slots. */
  private static Object[] asInFrame(List<Object> slots) {
    List<Object> types = new ArrayList<>();
    for (int slot = 0; slot < slots.size(); slot += isWide(slots.get(slot)) ? 2 : 1) {
      types.add(slots.get(slot));
    }
    return types.toArray();
  }

  private static boolean isWide(Object type) {
    return Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type);
  }
}
