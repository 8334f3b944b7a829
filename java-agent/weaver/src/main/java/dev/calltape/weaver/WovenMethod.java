package dev.calltape.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * What the visitors of one method share.
 *
 * <p>The method's own locals stay where they are, for debuggers and for the {@code <local1>} in the
 * message of a {@code NullPointerException}. The probes' locals lie above them: the token, then
 * scratch.
 */
final class WovenMethod {
  final Weaving weaving;
  final WeavingOptions options;
  final String className;
  final String name;
  final Type[] parameters;
  final Type result;
  final boolean isStatic;
  final int tokenSlot;

  /** The method itself. It is in the weaving only if its calls are recorded. */
  final Site site;

  /** The source line of the code being visited. */
  int line;

  /** Its receiver is its continuation. A suspend function's is its last parameter. */
  boolean isSuspendLambda;

  /** Whether the JVM verifies it by {@link Inference}, and not by frames. */
  boolean isInferred;

  private final int[] parameterSlots;

  WovenMethod(
      Weaving weaving,
      WeavingOptions options,
      String className,
      int access,
      String name,
      String descriptor,
      int maxLocals) {
    this.weaving = weaving;
    this.options = options;
    this.className = className;
    this.name = name;
    parameters = Type.getArgumentTypes(descriptor);
    result = Type.getReturnType(descriptor);
    isStatic = (access & Opcodes.ACC_STATIC) != 0 || name.equals("<clinit>");
    tokenSlot = maxLocals;
    site = new Site(Site.Kind.METHOD, name, 0);
    site.descriptor = descriptor;
    site.isStatic = isStatic;
    parameterSlots = new int[parameters.length];
    int slot = isStatic ? 0 : 1;
    for (int index = 0; index < parameters.length; index++) {
      parameterSlots[index] = slot;
      slot += parameters[index].getSize();
    }
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  int slotOf(int parameter) {
    return parameterSlots[parameter];
  }

  int scratchSlot() {
    return tokenSlot + 1;
  }

  Site siteHere(Site.Kind kind) {
    return new Site(kind, name, line);
  }

  /** Else the verifier would load its class at the next join: see {@link JoinSeeds}. */
  void forgetReference(MethodVisitor code, int slot) {
    if (isInferred) {
      code.visitInsn(Opcodes.ICONST_0);
      code.visitVarInsn(Opcodes.ISTORE, slot);
    }
  }

  void pushId(MethodVisitor code, Site site) {
    code.visitLdcInsn(weaving.add(site));
  }

  void callProbe(MethodVisitor code, String probeMethod, String descriptor) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, options.probe, probeMethod, descriptor, false);
  }
}
