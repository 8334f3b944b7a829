package dev.calltape.weaver;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Reads line numbers, parameter names and what lambdas capture. It changes nothing. */
final class MethodFacts extends MethodVisitor {
  private final WovenMethod method;
  private final Map<String, Integer> capturedCounts;
  private final String[] names;
  private final Set<Label> firstLineStarts = new HashSet<>();
  private int declaredParameters;
  private boolean hasLeftFirstLine;
  private int shift;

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
      boolean fits = method.parameters[index].getDescriptor().equals(descriptor);
      // Another agent's advice has copied the arguments to higher slots, and the names have gone
      // with them.
      if (index == 0
          && fits
          && slot > method.slotOf(0)
          && shift == 0
          && firstLineStarts.contains(start)
          && names[0].isEmpty()
          && !name.equals("this")) {
        shift = slot - method.slotOf(0);
      }
      boolean isParameter = fits && method.slotOf(index) + shift == slot;
      if (isParameter && names[index].isEmpty()) {
        // Kotlin's name for a setter's parameter is no name to read.
        names[index] = name.equals("<set-?>") ? "value" : name;
      }
    }
    super.visitLocalVariable(name, descriptor, signature, start, end, slot);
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
    if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        && arguments.length > 1
        && arguments[1] instanceof Handle) {
      Handle body = (Handle) arguments[1];
      int receivers = body.getTag() == Opcodes.H_INVOKESTATIC ? 0 : 1;
      if (body.getOwner().equals(method.className)) {
        capturedCounts.put(
            body.getName() + body.getDesc(),
            Math.max(0, Type.getArgumentCount(descriptor) - receivers));
      }
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }
}
