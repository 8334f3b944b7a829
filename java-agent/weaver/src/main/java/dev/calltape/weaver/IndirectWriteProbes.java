package dev.calltape.weaver;

import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Probes each {@link IndirectWrite} once it has returned, and each place that makes a way to write
 * where no probe can follow.
 *
 * <p>As in {@link WriteProbes}, the call's receiver and its result stay on the stack.
 */
final class IndirectWriteProbes extends MethodVisitor {
  private static final Type OBJECT = Type.getObjectType("java/lang/Object");

  /** The handle, the owner, an offset, then the expected value, the new one and the result. */
  private static final String WROTE_THROUGH =
      "(Ljava/lang/Object;Ljava/lang/Object;J"
          + "JLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;I)V";

  private static final int WROTE_THROUGH_STACK = 15;

  private final WovenMethod method;
  private int extraStack;
  private int usedLocals;

  IndirectWriteProbes(MethodVisitor next, WovenMethod method) {
    super(Opcodes.ASM9, next);
    this.method = method;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    IndirectWrite write =
        opcode == Opcodes.INVOKEVIRTUAL ? IndirectWrite.of(owner, name, descriptor) : null;
    if (write != null) {
      probe(write, owner, name, Type.getReturnType(descriptor));
      return;
    }
    if (isConversion(owner, name)) {
      mv.visitInsn(Opcodes.DUP2);
      mv.visitInsn(Opcodes.POP);
      reportUnseen(owner, name);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (makesSetter(owner, name)) {
      mv.visitInsn(Opcodes.DUP);
      reportUnseen(owner, name);
    }
  }

  /** A method reference makes its call in a hidden class. */
  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    Handle target = MethodFacts.lambdaTarget(bootstrap, arguments);
    if (target != null) {
      String owner = target.getOwner();
      String callee = target.getName();
      boolean isOnHandle =
          IndirectWrite.of(owner, callee, target.getDesc()) != null
              || WriteProbes.isFieldSetter(owner, callee, target.getDesc())
              || isConversion(owner, callee);
      if (isOnHandle || makesSetter(owner, callee)) {
        boolean isBound =
            isOnHandle && Type.getArgumentCount(descriptor) == 1 && !owner.endsWith("/Unsafe");
        mv.visitInsn(isBound ? Opcodes.DUP : Opcodes.ACONST_NULL);
        reportUnseen(owner, callee);
      }
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + extraStack, Math.max(maxLocals, usedLocals));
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
            && method.options.has(WeavingOptions.ALL_WRITES);
    Type result = addsResult ? OBJECT : declaredResult;
    int resultSlot = slots[arguments.length];

    for (int index = arguments.length - 1; index >= 0; index--) {
      mv.visitVarInsn(arguments[index].getOpcode(Opcodes.ISTORE), slots[index]);
    }
    mv.visitInsn(Opcodes.DUP);
    for (int index = 0; index < arguments.length; index++) {
      mv.visitVarInsn(arguments[index].getOpcode(Opcodes.ILOAD), slots[index]);
    }
    mv.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, owner, name, Type.getMethodDescriptor(result, arguments), false);
    if (declaredResult.getSize() > 0) {
      mv.visitInsn(result.getSize() == 1 ? Opcodes.DUP_X1 : Opcodes.DUP2_X1);
    }
    if (result.getSize() > 0) {
      mv.visitVarInsn(result.getOpcode(Opcodes.ISTORE), resultSlot);
    }

    Site site = siteOf(write.kind, owner, name);
    site.isStatic = write.coordinates == 0;
    Operands.pushReference(mv, site.isStatic ? Type.VOID_TYPE : OBJECT, slots[0]);
    if (write.kind == Site.Kind.UPDATE) {
      site.descriptor = Type.getMethodDescriptor(Type.BOOLEAN_TYPE, Type.VOID_TYPE, OBJECT);
      report(site, "updated", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    } else {
      site.descriptor = pushOperands(write, name, result, slots);
      report(site, "wroteThrough", WROTE_THROUGH);
    }
    for (int index = 0; index <= arguments.length; index++) {
      if (Operands.isReference(index < arguments.length ? arguments[index] : result)) {
        method.forgetReference(mv, slots[index]);
      }
    }
    extraStack = WROTE_THROUGH_STACK;
    usedLocals = Math.max(usedLocals, resultSlot + result.getSize());
  }

  /** Returns the types of the expected value, the new one and the result, as a descriptor. */
  private String pushOperands(IndirectWrite write, String name, Type result, int[] slots) {
    int last = write.arguments.length - 1;
    Operands.pushBits(mv, write.coordinates == 2 ? Type.LONG_TYPE : Type.VOID_TYPE, slots[1]);
    Type expected =
        write.kind == Site.Kind.EXCHANGE ? write.arguments[write.coordinates] : Type.VOID_TYPE;
    push(expected, slots[write.coordinates]);
    Type value;
    if (name.endsWith("AndGet")) {
      value = result;
      push(value, slots[last + 1]);
    } else if (last < write.coordinates) {
      value = Type.INT_TYPE;
      mv.visitInsn(name.equals("getAndIncrement") ? Opcodes.ICONST_1 : Opcodes.ICONST_M1);
      mv.visitInsn(Opcodes.I2L);
      mv.visitInsn(Opcodes.ACONST_NULL);
    } else {
      value = write.arguments[last];
      push(value, slots[last]);
    }
    push(result, slots[last + 1]);
    return Type.getMethodDescriptor(result, expected, value);
  }

  private void push(Type type, int slot) {
    Operands.pushBits(mv, type, slot);
    Operands.pushReference(mv, type, slot);
  }

  /** Takes the handle on the stack, or null if that is not known yet. */
  private void reportUnseen(String owner, String name) {
    report(
        siteOf(Site.Kind.UNSEEN_WRITES, owner, name), "mayWriteUnseen", "(Ljava/lang/Object;I)V");
    extraStack = Math.max(extraStack, 2);
  }

  private Site siteOf(Site.Kind kind, String owner, String name) {
    Site site = method.siteHere(kind);
    site.fieldClass = owner;
    site.fieldName = name;
    return site;
  }

  private void report(Site site, String probeMethod, String descriptor) {
    method.pushId(mv, site);
    method.callProbe(mv, probeMethod, descriptor);
  }

  private static boolean isConversion(String owner, String name) {
    return owner.equals("java/lang/invoke/VarHandle") && name.equals("toMethodHandle");
  }

  private static boolean makesSetter(String owner, String name) {
    return owner.equals("java/lang/invoke/MethodHandles$Lookup") && name.endsWith("Setter");
  }
}
