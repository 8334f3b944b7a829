package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A call of the probe at one place of one method. The native library's {@code hooks.rs} has them
 * all, and their notation.
 */
final class Hook {
  static final String WITHIN = "within";
  static final String AROUND = "around:";

  private static final String OBJECT = "Ljava/lang/Object;";

  /** The method's name and the start of its descriptor. */
  private final String method;

  final String place;
  private final String probeClass;
  private final String probeMethod;
  private final List<String> operands;

  Hook(String line, WeavingOptions options) {
    List<String> words = Arrays.asList(line.split("[ .]", -1));
    method = words.get(0);
    place = words.get(1);
    probeClass = options.probeClass(words.get(2));
    probeMethod = words.get(3);
    operands = words.subList(4, words.size());
  }

  static List<Hook> parse(WeavingOptions options) {
    List<Hook> hooks = new ArrayList<>();
    for (String line : options.hooks.split("\n", -1)) {
      if (line.indexOf(' ') > 0) {
        hooks.add(new Hook(line, options));
      }
    }
    return hooks;
  }

  boolean isIn(String name, String descriptor) {
    return method.equals("*") ? !name.startsWith("<") : (name + descriptor).startsWith(method);
  }

  /** A static namesake of the method lacks the last of its locals. */
  boolean fits(List<Type> locals) {
    return !operands.contains(String.valueOf(locals.size()));
  }

  /** Its probe returns a token, which goes to {@code Scopes} when the method or the call ends. */
  boolean isScope() {
    return place.equals(WITHIN) || place.startsWith(AROUND);
  }

  boolean isAround(int opcode, String owner, String name, String descriptor) {
    int ownerEnd = place.indexOf('#');
    return (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE)
        && place.startsWith(AROUND)
        && (name + descriptor).startsWith(place.substring(Math.max(AROUND.length(), ownerEnd + 1)))
        && (ownerEnd < 0
            || (opcode == Opcodes.INVOKEINTERFACE
                && owner.endsWith(place.substring(AROUND.length(), ownerEnd))));
  }

  int lastSlot() {
    return Integer.parseInt(operands.get(operands.size() - 1));
  }

  /**
   * Leaves the operand stack as it finds it, but for the token of a scope. {@code locals} are the
   * method's receiver and parameters. Around a call, its arguments lie in locals from {@code
   * argumentSlot} on.
   */
  void emit(MethodVisitor code, List<Type> locals, int argumentSlot) {
    StringBuilder parameters = new StringBuilder();
    String result = "V";
    for (String operand : operands) {
      if (operand.equals("top") || operand.equals("receiver")) {
        code.visitInsn(Opcodes.DUP);
      } else if (operand.equals("argument")) {
        code.visitVarInsn(Opcodes.ALOAD, argumentSlot);
      } else if (operand.equals("null")) {
        code.visitInsn(Opcodes.ACONST_NULL);
      } else if (operand.startsWith("#")) {
        code.visitIntInsn(Opcodes.BIPUSH, Integer.parseInt(operand.substring(1)));
        parameters.append('I');
        continue;
      } else if (operand.equals("top-two")) {
        code.visitInsn(Opcodes.DUP2);
        parameters.append(OBJECT);
      } else if (operand.equals("replaced-map")) {
        result = "Ljava/util/Map;";
      } else if (operand.equals("top-int") || operand.equals("top-long")) {
        boolean isLong = operand.equals("top-long");
        code.visitInsn(isLong ? Opcodes.DUP2 : Opcodes.DUP);
        parameters.append(isLong ? 'J' : 'I');
        continue;
      } else if (operand.equals("first-int")) {
        code.visitVarInsn(Opcodes.ILOAD, 0);
        parameters.append('I');
        continue;
      } else {
        load(code, operand.split(":", -1), locals);
      }
      parameters.append(result.equals("V") ? OBJECT : result);
    }
    String descriptor = "(" + parameters + ")" + (isScope() ? OBJECT : result);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, probeClass, probeMethod, descriptor, false);
  }

  private static void load(MethodVisitor code, String[] slotAndField, List<Type> locals) {
    int slot = Integer.parseInt(slotAndField[0]);
    code.visitVarInsn(Opcodes.ALOAD, slot);
    if (slotAndField.length > 1) {
      code.visitFieldInsn(
          Opcodes.GETFIELD,
          locals.get(slot).getInternalName(),
          slotAndField[1],
          Type.getObjectType(slotAndField[2]).getDescriptor());
    }
  }
}
