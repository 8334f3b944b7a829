package programs.bytecode;

import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import programs.ClassFiles;

/**
 * Class files that no compiler of today makes: a method of nearly 64 KB, subroutines, and branches
 * without frames.
 */
public final class Generated {
  public static void main(String[] args) throws ReflectiveOperationException {
    int newest = (int) Double.parseDouble(System.getProperty("java.class.version"));
    run("Oversized", Opcodes.V1_8, Generated::pad);
    run("Subroutine", Opcodes.V1_1, Generated::callSubroutine);
    run("Frameless", Opcodes.V1_6, Generated::branchAndCatch);
    run("Newest", newest, code -> {});
  }

  /**
   * The class's {@code run(int)} does what {@code body} writes, then returns {@code small(int)}.
   */
  static void run(String name, int version, Consumer<MethodVisitor> body)
      throws ReflectiveOperationException {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, Opcodes.ACC_PUBLIC, "generated/" + name, null, "java/lang/Object", null);
    for (String method : new String[] {"run", "small"}) {
      MethodVisitor code =
          writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, method, "(I)I", null, null);
      code.visitCode();
      if (method.equals("run")) {
        body.accept(code);
        code.visitVarInsn(Opcodes.ILOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, "generated/" + name, "small", "(I)I", false);
      } else {
        code.visitVarInsn(Opcodes.ILOAD, 0);
      }
      code.visitInsn(Opcodes.IRETURN);
      code.visitMaxs(0, 0);
    }
    System.out.println(
        new ClassFiles(null)
            .define(writer.toByteArray())
            .getMethod("run", int.class)
            .invoke(null, 1));
  }

  static void pad(MethodVisitor code) {
    for (int length = 0; length < 65_525; length++) {
      code.visitInsn(Opcodes.NOP);
    }
  }

  static void callSubroutine(MethodVisitor code) {
    Label subroutine = new Label();
    Label end = new Label();
    code.visitJumpInsn(Opcodes.JSR, subroutine);
    code.visitJumpInsn(Opcodes.GOTO, end);
    code.visitLabel(subroutine);
    code.visitVarInsn(Opcodes.ASTORE, 1);
    code.visitIincInsn(0, 10);
    code.visitVarInsn(Opcodes.RET, 1);
    code.visitLabel(end);
  }

  static void branchAndCatch(MethodVisitor code) {
    Label start = new Label();
    Label handler = new Label();
    Label end = new Label();
    code.visitTryCatchBlock(start, handler, handler, "java/lang/Error");
    code.visitLabel(start);
    code.visitVarInsn(Opcodes.ILOAD, 0);
    code.visitJumpInsn(Opcodes.GOTO, end);
    code.visitLabel(handler);
    code.visitInsn(Opcodes.ATHROW);
    code.visitLabel(end);
    code.visitInsn(Opcodes.INEG);
    code.visitVarInsn(Opcodes.ISTORE, 0);
  }
}
