package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.CodeEditor;
import dev.calltape.weaver.classfile.Constants;
import dev.calltape.weaver.classfile.Lines;
import dev.calltape.weaver.classfile.Method;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * What the probes of one method share.
 *
 * <p>The method's own locals stay where they are, for debuggers and for the {@code <local1>} in the
 * message of a {@code NullPointerException}. The probes' locals lie above them: the state of its
 * loops if it has steps and loops, the token, then scratch.
 */
final class WovenMethod {
  final WovenClass owner;
  final WeavingOptions options;
  final Method declared;
  final Code code;
  final Lines lines;
  final CodeEditor editor;
  final Assembler out;
  final Type[] parameters;
  final Type result;
  final boolean isStatic;
  final boolean isConstructor;

  /**
   * Null for any other method. Its receiver is its continuation, which a suspend function takes
   * last.
   */
  final @Nullable LambdaParameters suspendLambda;

  final int tokenSlot;

  /** Null if it gets no steps. */
  final @Nullable StepPlan steps;

  /** The method itself. It is in the weaving only if its calls are recorded. */
  final Site site;

  private final int[] parameterSlots;

  WovenMethod(WovenClass owner, Method declared, Code code, @Nullable StepPlan steps) {
    this.owner = owner;
    this.declared = declared;
    this.code = code;
    options = owner.options;
    lines = new Lines(code);
    editor = new CodeEditor(code, owner.editor.constants);
    out = editor.out;
    parameters = Type.getArgumentTypes(declared.descriptor);
    result = Type.getReturnType(declared.descriptor);
    isStatic = (declared.access & Opcodes.ACC_STATIC) != 0 || declared.name.equals("<clinit>");
    isConstructor = declared.name.equals("<init>");
    boolean isSuspendLambda = KotlinCoroutines.isSuspendLambda(owner.file.parent, declared.name);
    suspendLambda = isSuspendLambda ? new LambdaParameters(owner.file, code) : null;
    this.steps = steps;
    tokenSlot = code.maxLocals + (steps != null && steps.hasLoops() ? 1 : 0);
    site = siteOnLine(lines.first(), SiteKind.METHOD);
    site.descriptor = suspendLambda == null ? declared.descriptor : suspendLambda.descriptor();
    site.isStatic = isStatic;
    site.isSuspend = isSuspendLambda || KotlinCoroutines.isSuspendFunction(declared.descriptor);
    parameterSlots = new int[parameters.length];
    int slot = isStatic ? 0 : 1;
    for (int index = 0; index < parameters.length; index++) {
      parameterSlots[index] = slot;
      slot += parameters[index].getSize();
    }
  }

  int slotOf(int parameter) {
    return parameterSlots[parameter];
  }

  /** It is the token's if there is none. */
  int loopsSlot() {
    return code.maxLocals;
  }

  int scratchSlot() {
    return tokenSlot + 1;
  }

  Site siteAt(int pc, SiteKind kind) {
    return siteOnLine(lines.at(pc), kind);
  }

  private Site siteOnLine(int line, SiteKind kind) {
    Site made = new Site(kind);
    made.method = declared.name;
    made.line = line;
    return made;
  }

  /** Makes room for so many slots above whatever the method's own code has on the stack. */
  void requireExtraStack(int slots) {
    out.requireStack(code.maxStack + slots);
  }

  /** Else the verifier would load its class at the next join: see {@link JoinSeeds}. */
  void forgetReference(int slot) {
    if (owner.isInferred) {
      out.instruction(Opcodes.ICONST_0);
      out.local(Opcodes.ISTORE, slot);
    }
  }

  /** Adds the site to the weaving, and returns the index of the constant for its id. */
  int addId(Site site) {
    Constants constants = owner.editor.constants;
    site.idOffset = constants.nextValueOffset();
    return constants.addInteger(owner.weaving.add(site));
  }

  /** Calls a probe whose last argument is the id of this new site. */
  void report(Site site, String probeMethod, String descriptor) {
    out.pushConstant(addId(site));
    callProbe(probeMethod, descriptor);
  }

  void callProbe(String probeMethod, String descriptor) {
    out.call(Opcodes.INVOKESTATIC, options.classOf(probeMethod), probeMethod, descriptor);
  }
}
