package dev.calltape.weaver;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Reads line numbers, parameter names and what lambdas capture. It changes nothing. */
final class MethodFacts extends MethodVisitor {
  private static final int MAX_PARAMETERS = 256;

  private final WovenMethod method;
  private final Map<String, Integer> capturedCounts;
  private final String[] names;
  private final Set<Label> firstLineStarts = new HashSet<>();
  private int declaredParameters;
  private boolean hasLeftFirstLine;

  /**
   * The locals that may be parameters: by how many slots above its own one lies, and by its index.
   */
  private final TreeMap<Integer, String> namesByShift = new TreeMap<>();

  MethodFacts(MethodVisitor next, WovenMethod method, Map<String, Integer> capturedCounts) {
    super(Opcodes.ASM9, next);
    this.method = method;
    this.capturedCounts = capturedCounts;
    names = new String[method.parameters.length];
    Arrays.fill(names, "");
    method.site.parameterNames = Arrays.asList(names);
  }

  @Override
  public void visitParameter(@Nullable String name, int access) {
    if (name != null && declaredParameters < names.length) {
      names[declaredParameters] = name;
    }
    declaredParameters++;
    super.visitParameter(name, access);
  }

  @Override
  public void visitLocalVariable(
      String name, String descriptor, String signature, Label start, Label end, int slot) {
    for (int index = 0; index < names.length; index++) {
      if (method.parameters[index].getDescriptor().equals(descriptor) && !name.equals("this")) {
        int shift = slot - method.slotOf(index);
        if (shift == 0 || firstLineStarts.contains(start)) {
          // Kotlin's name for a setter's parameter is no name to read.
          namesByShift.putIfAbsent(
              shift * MAX_PARAMETERS + index, name.equals("<set-?>") ? "value" : name);
        }
      }
    }
    super.visitLocalVariable(name, descriptor, signature, start, end, slot);
  }

  /**
   * Where another agent's advice has copied the arguments to higher slots, the names have gone with
   * them.
   */
  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    Integer least = namesByShift.ceilingKey(0);
    int first = least == null ? 0 : least - least % MAX_PARAMETERS;
    for (int index = 0; index < names.length; index++) {
      names[index] =
          names[index].isEmpty() ? namesByShift.getOrDefault(first + index, "") : names[index];
    }
    super.visitMaxs(maxStack, maxLocals);
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    method.line = line;
    if (method.site.line == 0) {
      method.site.line = line;
    }
    if (method.site.line != line && !hasLeftFirstLine) {
      hasLeftFirstLine = true;
      firstLineStarts.remove(start);
    }
    super.visitLineNumber(line, start);
  }

  @Override
  public void visitLabel(Label label) {
    if (!hasLeftFirstLine) {
      firstLineStarts.add(label);
    }
    super.visitLabel(label);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    Handle body = lambdaTarget(bootstrap, arguments);
    if (body != null && body.getOwner().equals(method.className)) {
      int receivers = body.getTag() == Opcodes.H_INVOKESTATIC ? 0 : 1;
      capturedCounts.put(
          body.getName() + body.getDesc(),
          Math.max(0, Type.getArgumentCount(descriptor) - receivers));
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  /** The method that a lambda or a method reference calls, if the instruction makes one. */
  static @Nullable Handle lambdaTarget(Handle bootstrap, Object[] arguments) {
    boolean isLambda =
        bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            && arguments.length > 1
            && arguments[1] instanceof Handle;
    return isLambda ? (Handle) arguments[1] : null;
  }
}
