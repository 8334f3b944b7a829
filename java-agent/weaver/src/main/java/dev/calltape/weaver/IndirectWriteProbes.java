package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Probes each {@link IndirectWrite} once it has returned, and each place that makes a way to write
 * where no probe can follow.
 *
 * <p>As in {@link WriteProbes}, the call's receiver and its result stay on the stack.
 */
final class IndirectWriteProbes {
  private static final Type OBJECT = Type.getObjectType("java/lang/Object");

  /** The handle, the owner, an offset, then the expected value, the new one and the result. */
  private static final String WROTE_THROUGH =
      "(Ljava/lang/Object;Ljava/lang/Object;J"
          + "JLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;I)V";

  private static final int WROTE_THROUGH_STACK = 15;

  private final WovenMethod method;
  private final Assembler out;
  private final int pc;

  /** For the instruction at this pc. */
  IndirectWriteProbes(WovenMethod method, int pc) {
    this.method = method;
    this.pc = pc;
    out = method.out;
  }

  /** Takes an invokevirtual. Returns false, and writes nothing, if it needs no probe. */
  boolean probeCall() {
    String owner = method.code.ownerAt(pc);
    String name = method.code.nameAt(pc);
    String descriptor = method.code.descriptorAt(pc);
    IndirectWrite write = IndirectWrite.of(owner, name, descriptor);
    if (write != null) {
      probe(write, owner, name, Type.getReturnType(descriptor));
    } else if (isConversion(owner, name)) {
      out.instruction(Opcodes.DUP2);
      out.instruction(Opcodes.POP);
      reportUnseen(owner, name);
      method.editor.copy(pc);
    } else if (makesSetter(owner, name)) {
      method.editor.copy(pc);
      out.instruction(Opcodes.DUP);
      reportUnseen(owner, name);
    } else {
      return false;
    }
    return true;
  }

  /** A method reference makes its call in a hidden class. */
  void beforeMethodReference(Handle target) {
    String owner = target.getOwner();
    String callee = target.getName();
    boolean isOnHandle =
        IndirectWrite.of(owner, callee, target.getDesc()) != null
            || WriteProbes.isFieldSetter(owner, callee, target.getDesc())
            || isConversion(owner, callee);
    if (isOnHandle || makesSetter(owner, callee)) {
      int captured = Type.getArgumentCount(method.code.descriptorAt(pc));
      boolean isBound = isOnHandle && captured == 1 && !owner.endsWith("/Unsafe");
      out.instruction(isBound ? Opcodes.DUP : Opcodes.ACONST_NULL);
      reportUnseen(owner, callee);
    }
  }

  private void probe(IndirectWrite write, String owner, String name, Type declaredResult) {
    Type[] arguments = write.arguments;
    int[] slots = new int[arguments.length + 1];
    slots[0] = method.scratchSlot();
    for (int index = 0; index < arguments.length; index++) {
      slots[index + 1] = slots[index] + arguments[index].getSize();
    }
    // A VarHandle's call as a statement drops its result. Asking for it boxes, which libraries
    // are spared.
    boolean addsResult =
        write.needsResult()
            && declaredResult.getSize() == 0
            && method.options.has(Shared.ALL_WRITES);
    Type result = addsResult ? OBJECT : declaredResult;
    int resultSlot = slots[arguments.length];

    for (int index = arguments.length - 1; index >= 0; index--) {
      out.local(arguments[index].getOpcode(Opcodes.ISTORE), slots[index]);
    }
    out.instruction(Opcodes.DUP);
    for (int index = 0; index < arguments.length; index++) {
      out.local(arguments[index].getOpcode(Opcodes.ILOAD), slots[index]);
    }
    if (addsResult) {
      out.call(Opcodes.INVOKEVIRTUAL, owner, name, Type.getMethodDescriptor(result, arguments));
    } else {
      method.editor.copy(pc);
    }
    if (declaredResult.getSize() > 0) {
      out.instruction(result.getSize() == 1 ? Opcodes.DUP_X1 : Opcodes.DUP2_X1);
    }
    if (result.getSize() > 0) {
      out.local(result.getOpcode(Opcodes.ISTORE), resultSlot);
    }

    Site site = siteOf(write.kind, owner, name);
    site.isStatic = write.coordinates == 0;
    Operands.pushReference(out, site.isStatic ? Type.VOID_TYPE : OBJECT, slots[0]);
    if (write.kind == SiteKind.UPDATE) {
      site.descriptor = Type.getMethodDescriptor(Type.BOOLEAN_TYPE, Type.VOID_TYPE, OBJECT);
      method.report(site, "updated", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    } else {
      site.descriptor = pushOperands(write, name, result, slots);
      method.report(site, "wroteThrough", WROTE_THROUGH);
    }
    for (int index = 0; index <= arguments.length; index++) {
      if (Operands.isReference(index < arguments.length ? arguments[index] : result)) {
        method.forgetReference(slots[index]);
      }
    }
    method.requireExtraStack(WROTE_THROUGH_STACK);
  }

  /** Returns the types of the expected value, the new one and the result, as a descriptor. */
  private String pushOperands(IndirectWrite write, String name, Type result, int[] slots) {
    int last = write.arguments.length - 1;
    Operands.pushBits(out, write.coordinates == 2 ? Type.LONG_TYPE : Type.VOID_TYPE, slots[1]);
    Type expected =
        write.kind == SiteKind.EXCHANGE ? write.arguments[write.coordinates] : Type.VOID_TYPE;
    push(expected, slots[write.coordinates]);
    Type value;
    if (name.endsWith("AndGet")) {
      value = result;
      push(value, slots[last + 1]);
    } else if (last < write.coordinates) {
      value = Type.INT_TYPE;
      out.instruction(name.equals("getAndIncrement") ? Opcodes.ICONST_1 : Opcodes.ICONST_M1);
      out.instruction(Opcodes.I2L);
      out.instruction(Opcodes.ACONST_NULL);
    } else {
      value = write.arguments[last];
      push(value, slots[last]);
    }
    push(result, slots[last + 1]);
    return Type.getMethodDescriptor(result, expected, value);
  }

  private void push(Type type, int slot) {
    Operands.pushBits(out, type, slot);
    Operands.pushReference(out, type, slot);
  }

  /** Takes the handle on the stack, or null if that is not known yet. */
  private void reportUnseen(String owner, String name) {
    method.report(
        siteOf(SiteKind.UNSEEN_WRITES, owner, name), "mayWriteUnseen", "(Ljava/lang/Object;I)V");
    method.requireExtraStack(2);
  }

  private Site siteOf(SiteKind kind, String owner, String name) {
    Site site = method.siteAt(pc, kind);
    site.fieldClass = owner.replace('/', '.');
    site.fieldName = name;
    return site;
  }

  private static boolean isConversion(String owner, String name) {
    return owner.equals(IndirectWrite.VAR_HANDLE) && name.equals("toMethodHandle");
  }

  private static boolean makesSetter(String owner, String name) {
    return owner.equals(IndirectWrite.LOOKUP) && name.endsWith("Setter");
  }
}
