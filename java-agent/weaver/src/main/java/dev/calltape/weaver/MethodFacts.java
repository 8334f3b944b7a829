package dev.calltape.weaver;

import java.util.Arrays;
import java.util.Map;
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
  private int declaredParameters;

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
      boolean isParameter =
          method.slotOf(index) == slot
              && method.parameters[index].getDescriptor().equals(descriptor);
      if (isParameter && names[index].isEmpty()) {
        names[index] = name;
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
    super.visitLineNumber(line, start);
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
