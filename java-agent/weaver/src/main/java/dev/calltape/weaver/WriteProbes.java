package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.Code;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Probes field writes, direct and through {@code java.lang.reflect.Field}, once they have
 * succeeded.
 *
 * <p>The object written to, or the {@code Field}, stays on the stack and never passes through a
 * local: the message of a {@code NullPointerException} says where a null came from.
 */
final class WriteProbes {
  private static final int EXTRA_STACK = 4;

  private final WovenMethod method;
  private final Code code;
  private final Assembler out;
  private final ThisTracker tracker;

  WriteProbes(WovenMethod method, ThisTracker tracker) {
    this.method = method;
    this.tracker = tracker;
    code = method.code;
    out = method.out;
  }

  /** Takes a putfield or a putstatic. Returns false, and writes nothing, if it needs no probe. */
  boolean probeField(int pc) {
    String owner = code.ownerAt(pc);
    String name = code.nameAt(pc);
    boolean isState =
        method.site.isSuspend && KotlinCoroutines.isStateField(name) && owner.contains("$");
    if (isState
        || isCompilerMade(name)
        || GroovyPlumbing.isField(code, pc)
        || !method.options.probesWritesTo(owner)) {
      return false;
    }
    Site site = method.siteAt(pc, SiteKind.WRITE);
    site.fieldClass = owner.replace('/', '.');
    site.fieldName = name;
    site.descriptor = code.descriptorAt(pc);
    site.isStatic = code.opcodeAt(pc) == Opcodes.PUTSTATIC;
    Type type = Type.getType(site.descriptor);
    boolean passesOwner =
        !site.isStatic && !(tracker.isUninitialised() && owner.equals(method.owner.file.name));
    if (passesOwner && type.getSize() == 1) {
      out.instruction(Opcodes.DUP2);
      method.editor.copy(pc);
    } else {
      copyThroughScratch(pc, type, passesOwner);
    }
    if (Operands.isReference(type)) {
      report(site, "wrote", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    } else {
      Operands.convertToBits(out, type);
      report(site, "wrote", "(Ljava/lang/Object;JI)V");
    }
    return true;
  }

  /** The same for an invokevirtual. */
  boolean probeFieldSetter(int pc) {
    String descriptor = code.descriptorAt(pc);
    if (!isFieldSetter(code.ownerAt(pc), code.nameAt(pc), descriptor)) {
      return false;
    }
    Type type = Type.getArgumentTypes(descriptor)[1];
    int target = method.scratchSlot();
    int value = target + 1;
    out.local(type.getOpcode(Opcodes.ISTORE), value);
    out.local(Opcodes.ASTORE, target);
    out.instruction(Opcodes.DUP);
    out.local(Opcodes.ALOAD, target);
    out.local(type.getOpcode(Opcodes.ILOAD), value);
    method.editor.copy(pc);
    out.local(Opcodes.ALOAD, target);
    report(
        method.siteAt(pc, SiteKind.REFLECTIVE_WRITE),
        "wroteReflectively",
        "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    method.forgetReference(target);
    if (Operands.isReference(type)) {
      method.forgetReference(value);
    }
    return true;
  }

  /** Leaves the owner, or null, and the value on the stack. */
  private void copyThroughScratch(int pc, Type type, boolean passesOwner) {
    int value = method.scratchSlot();
    out.local(type.getOpcode(Opcodes.ISTORE), value);
    if (passesOwner) {
      out.instruction(Opcodes.DUP);
    }
    out.local(type.getOpcode(Opcodes.ILOAD), value);
    method.editor.copy(pc);
    if (!passesOwner) {
      out.instruction(Opcodes.ACONST_NULL);
    }
    out.local(type.getOpcode(Opcodes.ILOAD), value);
    if (Operands.isReference(type)) {
      method.forgetReference(value);
    }
  }

  private void report(Site site, String probeMethod, String descriptor) {
    method.requireExtraStack(EXTRA_STACK);
    method.report(site, probeMethod, descriptor);
  }

  static boolean isFieldSetter(String owner, String name, String descriptor) {
    return owner.equals(IndirectWrite.FIELD)
        && name.startsWith("set")
        && Type.getArgumentCount(descriptor) == 2;
  }

  private static boolean isCompilerMade(String field) {
    return field.startsWith("$") || field.startsWith("this$") || field.startsWith("val$");
  }
}
