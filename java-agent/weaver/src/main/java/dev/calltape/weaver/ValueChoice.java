package dev.calltape.weaver;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Decides which instructions have their values recorded. */
final class ValueChoice {
  private static final String STRING = "Ljava/lang/String;";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String LANG = "java/lang/";
  private static final List<String> BOXES =
      Arrays.asList(
          "Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Number", "Short");

  private final Flow flow;
  private final boolean hasNames;

  /** That of JaCoCo's array of probes, or -1. */
  private final int coverageSlot;

  ValueChoice(Flow flow) {
    this.flow = flow;
    hasNames = !flow.variables.isEmpty();
    coverageSlot = findCoverageSlot();
  }

  boolean hasValue(int index) {
    Instruction instruction = flow.instructions.get(index);
    int opcode = instruction.opcode;
    if (opcode == Opcodes.IINC || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE)) {
      return instruction.named == 0
          ? !hasNames && isPlainStore(index)
          : !KotlinCoroutines.isStateVariable(flow.variables.get(instruction.named - 1).name);
    }
    if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      // An initialiser, which variable arguments are too, is recorded with the array.
      int maker = opcodeOfSource(instruction);
      return maker != Opcodes.NEWARRAY && maker != Opcodes.ANEWARRAY && !isCoverage(instruction);
    }
    return opcode >= Opcodes.INVOKEVIRTUAL
        && opcode <= Opcodes.INVOKEINTERFACE
        && hasTellingResult(index);
  }

  /** Whether a call that has a value is one such as {@code map.get(key)}. */
  boolean hasKey(Instruction call) {
    Member callee = memberOf(call);
    Type[] parameters = Type.getArgumentTypes(callee.descriptor);
    String first = parameters.length == 0 ? "" : parameters[0].getDescriptor();
    return (first.equals(STRING) || first.equals(OBJECT))
        && (parameters.length == 1 || (parameters.length == 2 && parameters[1].getSize() == 1))
        && Operands.isReference(Type.getReturnType(callee.descriptor))
        && startsWithAny(callee.name, "get", "put", "remove", "compute", "set")
        && !startsWithAny(callee.owner, "java/lang/reflect/", "java/lang/invoke/", "jdk/internal/")
        && !callee.owner.startsWith("java/util/concurrent/atomic/");
  }

  /** Whether an instruction that has a value has nothing beside that, such as an index or a key. */
  boolean isPlain(Instruction instruction) {
    int opcode = instruction.opcode;
    return opcode <= Opcodes.ASTORE
        || opcode == Opcodes.IINC
        || (opcode > Opcodes.SASTORE && !hasKey(instruction));
  }

  /** Whether a call can reach no woven code. */
  boolean staysInJdk(Instruction call) {
    Member callee = memberOf(call);
    if (callee.owner.equals("java/lang/Object")) {
      return callee.name.equals("<init>") || callee.name.equals("getClass");
    }
    boolean takesAnyObject =
        callee.descriptor.contains(OBJECT)
            || callee.descriptor.contains("Ljava/lang/CharSequence;")
            || callee.descriptor.contains("Ljava/util/");
    return boxes(callee)
        || callee.name.equals("$jacocoInit")
        || callee.owner.equals("java/lang/Math")
        || (callee.owner.startsWith("java/lang/String") && !takesAnyObject);
  }

  boolean isCoverage(Instruction instruction) {
    Instruction array = sourceOf(instruction);
    return instruction.opcode == Opcodes.BASTORE
        && array != null
        && array.opcode == Opcodes.ALOAD
        && array.slot == coverageSlot;
  }

  /** The one instruction that has pushed the first operand. */
  @Nullable Instruction sourceOf(Instruction instruction) {
    boolean hasOne = instruction.operands.length > 0 && instruction.operands[0].length == 1;
    return hasOne ? flow.instructions.get(instruction.operands[0][0]) : null;
  }

  Member memberOf(Instruction instruction) {
    return flow.members.get(instruction.named - 1);
  }

  /** Without names, any store is recorded that cannot be of an object before its constructor. */
  private boolean isPlainStore(int index) {
    Instruction store = flow.instructions.get(index);
    if (store.opcode != Opcodes.ASTORE || store.operands.length == 0) {
      return store.opcode != Opcodes.ASTORE;
    }
    for (int source : store.operands[0]) {
      int maker = flow.instructions.get(source).opcode;
      if (maker == Opcodes.ALOAD || (maker == Opcodes.NEW && !initialises(index - 1, source))) {
        return false;
      }
    }
    return store.slot != coverageSlot;
  }

  private boolean initialises(int constructorCall, int maker) {
    Instruction call = flow.instructions.get(constructorCall);
    return call.opcode == Opcodes.INVOKESPECIAL
        && call.operands.length > 0
        && call.operands[0].length == 1
        && call.operands[0][0] == maker;
  }

  private boolean hasTellingResult(int index) {
    Instruction call = flow.instructions.get(index);
    Member callee = memberOf(call);
    if (!startsWithAny(callee.owner, "java/", "javax/", "jdk/", "[")
        || callee.descriptor.endsWith(")V")
        || boxes(callee)
        || callee.name.equals("getClass")
        || callee.name.equals("requireNonNull")
        || callee.name.equals("desiredAssertionStatus")
        || (callee.name.equals("append") && callee.descriptor.endsWith(callee.owner + ';'))) {
      return false;
    }
    // The calls that a compiler writes for a loop over an Iterable.
    Instruction receiver = call.opcode == Opcodes.INVOKESTATIC ? null : sourceOf(call);
    boolean isOnTemporary =
        hasNames && receiver != null && receiver.opcode == Opcodes.ALOAD && receiver.named == 0;
    return !callee.name.equals("iterator")
        && !(isOnTemporary && callee.owner.equals("java/util/Iterator"));
  }

  private static boolean boxes(Member callee) {
    boolean isOfBox =
        callee.owner.startsWith(LANG) && BOXES.contains(callee.owner.substring(LANG.length()));
    return isOfBox
        && (callee.name.endsWith("Value")
            || (callee.name.equals("valueOf") && callee.descriptor.indexOf(')') == 2));
  }

  /** JaCoCo begins a method with a call or a constant, perhaps a cast, and the store. */
  private int findCoverageSlot() {
    Instruction first = flow.instructions.get(0);
    boolean isCall =
        first.opcode == Opcodes.INVOKESTATIC && memberOf(first).name.equals("$jacocoInit");
    boolean isConstant =
        first.opcode == Opcodes.LDC
            && first.named == 0
            && flow.instructions.get(1).opcode == Opcodes.CHECKCAST;
    Instruction store = isCall || isConstant ? flow.instructions.get(isCall ? 1 : 2) : first;
    return store.opcode == Opcodes.ASTORE && store.named == 0 ? store.slot : -1;
  }

  private int opcodeOfSource(Instruction instruction) {
    Instruction source = sourceOf(instruction);
    return source == null ? Opcodes.NOP : source.opcode;
  }

  private static boolean startsWithAny(String text, String... starts) {
    for (String start : starts) {
      if (text.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
