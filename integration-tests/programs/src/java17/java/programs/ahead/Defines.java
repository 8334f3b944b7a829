package programs.ahead;

import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Generates classes that answer with its argument, and defines them in each way there is. */
public final class Defines extends ClassLoader {
  private Defines(ClassLoader parent) {
    super(parent);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    int answer = Integer.parseInt(args[0]);
    Defines loader = new Defines(Defines.class.getClassLoader());
    Class<?>[] classes = {
      MethodHandles.lookup().defineClass(generate("ByLookup", answer)),
      loader.defineFromTheMiddle(generate("ByLoader", answer)),
      loader.defineWithDomain(generate("WithDomain", answer)),
      new Defines(null).defineWithDomain(generate("Isolated", answer))
    };
    for (Class<?> generated : classes) {
      System.out.println(generated.getMethod("answer").invoke(null));
    }
  }

  private Class<?> defineFromTheMiddle(byte[] classFile) {
    byte[] padded = new byte[classFile.length + 6];
    System.arraycopy(classFile, 0, padded, 3, classFile.length);
    return defineClass(null, padded, 3, classFile.length);
  }

  private Class<?> defineWithDomain(byte[] classFile) {
    return defineClass(null, classFile, 0, classFile.length, Defines.class.getProtectionDomain());
  }

  private static byte[] generate(String name, int answer) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC, "programs/ahead/" + name, null, "java/lang/Object", null);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "answer", "()I", null, null);
    code.visitLdcInsn(answer);
    code.visitInsn(Opcodes.IRETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
