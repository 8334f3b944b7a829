package dev.calltape.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Probes field writes, direct and through {@code java.lang.reflect.Field}, once they have
 * succeeded.
 *
 * <p>The object written to, or the {@code Field}, stays on the stack and never passes through a
 * local: the message of a {@code NullPointerException} says where a null came from.
 */
final class WriteProbes extends MethodVisitor {
  private static final int EXTRA_STACK = 4;

  private final WovenMethod method;
  private final ThisTracker tracker;
  private boolean hasProbed;

  WriteProbes(MethodVisitor next, WovenMethod method, ThisTracker tracker) {
    super(
        Opcodes.ASM9,
        method.options.has(WeavingOptions.REFLECTIVE_WRITES)
            ? new IndirectWriteProbes(next, method)
            : next);
    this.method = method;
    this.tracker = tracker;
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    boolean isWrite = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
    boolean isState =
        method.site.isSuspend && KotlinCoroutines.isStateField(name) && owner.contains("$");
    if (!isWrite || isState || isCompilerMade(name) || !method.options.probesWritesTo(owner)) {
      super.visitFieldInsn(opcode, owner, name, descriptor);
      return;
    }
    Type type = Type.getType(descriptor);
    int value = method.scratchSlot();
    boolean passesOwner =
        opcode == Opcodes.PUTFIELD
            && !(tracker.isUninitialised() && owner.equals(method.className));
    mv.visitVarInsn(type.getOpcode(Opcodes.ISTORE), value);
    if (passesOwner) {
      mv.visitInsn(Opcodes.DUP);
    }
    mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), value);
    mv.visitFieldInsn(opcode, owner, name, descriptor);
    if (!passesOwner) {
      mv.visitInsn(Opcodes.ACONST_NULL);
    }

    Site site = method.siteHere(Site.Kind.WRITE);
    site.fieldClass = owner;
    site.fieldName = name;
    site.descriptor = descriptor;
    site.isStatic = opcode == Opcodes.PUTSTATIC;
    if (Operands.isReference(type)) {
      mv.visitVarInsn(Opcodes.ALOAD, value);
      report(site, "wrote", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
      method.forgetReference(mv, value);
    } else {
      Operands.pushBits(mv, type, value);
      report(site, "wrote", "(Ljava/lang/Object;JI)V");
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (!isFieldSetter(owner, name, descriptor)
        || !method.options.has(WeavingOptions.REFLECTIVE_WRITES)) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      return;
    }
    Type type = Type.getArgumentTypes(descriptor)[1];
    int target = method.scratchSlot();
    int value = target + 1;
    mv.visitVarInsn(type.getOpcode(Opcodes.ISTORE), value);
    mv.visitVarInsn(Opcodes.ASTORE, target);
    mv.visitInsn(Opcodes.DUP);
    mv.visitVarInsn(Opcodes.ALOAD, target);
    mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), value);
    mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    mv.visitVarInsn(Opcodes.ALOAD, target);
    report(
        method.siteHere(Site.Kind.REFLECTIVE_WRITE),
        "wroteReflectively",
        "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    method.forgetReference(mv, target);
    if (Operands.isReference(type)) {
      method.forgetReference(mv, value);
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(
        hasProbed ? maxStack + EXTRA_STACK : maxStack,
        hasProbed ? Math.max(maxLocals, method.scratchSlot() + 3) : maxLocals);
  }

  private void report(Site site, String probeMethod, String descriptor) {
    hasProbed = true;
    method.pushId(mv, site);
    method.callProbe(mv, probeMethod, descriptor);
  }

  static boolean isFieldSetter(String owner, String name, String descriptor) {
    return owner.equals("java/lang/reflect/Field")
        && name.startsWith("set")
        && Type.getArgumentCount(descriptor) == 2;
  }

  private static boolean isCompilerMade(String field) {
    return field.startsWith("$") || field.startsWith("this$") || field.startsWith("val$");
  }
}
