package dev.calltape.agent;

import java.lang.reflect.Method;
import java.security.PrivilegedAction;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * In the agent's jar this takes the place of Byte Buddy's {@code JavaDispatcher}, through which
 * that asks loaded classes about the features of newer JDKs. The original makes JDK proxies, and so
 * would change the numbers in the names of the application's own. The weaver needs none of those
 * features, so this one answers no to each question.
 */
public final class NoDispatcher extends ClassLoader implements PrivilegedAction<Object> {
  private final Class<?> questions;

  private NoDispatcher(Class<?> questions) {
    super(questions.getClassLoader());
    this.questions = questions;
  }

  public static PrivilegedAction<Object> of(Class<?> questions) {
    NoDispatcher dispatcher = new NoDispatcher(questions);
    Weavers.hasStartedByteBuddy = true;
    return dispatcher;
  }

  @Override
  public Object run() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = {Type.getInternalName(questions)};
    writer.visit(
        Opcodes.V1_8,
        Opcodes.ACC_PUBLIC,
        "dev/calltape/agent/No",
        null,
        "java/lang/Object",
        interfaces);
    MethodVisitor constructor = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    for (Method question : questions.getMethods()) {
      if (question.getReturnType() == boolean.class) {
        MethodVisitor answer =
            writer.visitMethod(
                Opcodes.ACC_PUBLIC,
                question.getName(),
                Type.getMethodDescriptor(question),
                null,
                null);
        answer.visitInsn(Opcodes.ICONST_0);
        answer.visitInsn(Opcodes.IRETURN);
        answer.visitMaxs(0, 0);
      }
    }
    byte[] classFile = writer.toByteArray();
    try {
      return defineClass(null, classFile, 0, classFile.length).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
