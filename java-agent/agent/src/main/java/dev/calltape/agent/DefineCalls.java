package dev.calltape.agent;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Passes the bytes of each call of {@code defineClass} through {@link CollectedClasses}. */
final class DefineCalls extends ClassVisitor {
  private static final String RUNTIME = "dev/calltape/runtime/CollectedClasses";
  private static final String OF_LOOKUP = "([B)Ljava/lang/Class;";
  private static final String OF_LOADER = "(Ljava/lang/String;[BII";
  private static final String OF_LOADER_ENDS =
      "(Ljava/security/(ProtectionDomain|CodeSource);)?\\)Ljava/lang/Class;";

  /** Of the methods that have such a call. A first pass finds them, and writes nothing. */
  private final Map<String, Integer> maxLocals;

  private DefineCalls(@Nullable ClassWriter writer, Map<String, Integer> maxLocals) {
    super(Opcodes.ASM9, writer);
    this.maxLocals = maxLocals;
  }

  /** Returns null if the class has no such call. */
  static byte @Nullable [] redirect(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    Map<String, Integer> maxLocals = new HashMap<>();
    reader.accept(new DefineCalls(null, maxLocals), ClassReader.SKIP_FRAMES);
    if (maxLocals.isEmpty()) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new DefineCalls(writer, maxLocals), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String generic,
      String @Nullable [] exceptions) {
    return new Method(
        super.visitMethod(access, name, descriptor, generic, exceptions), name + descriptor);
  }

  /** What it adds has no branch, so the frames stay as they are. */
  private final class Method extends MethodVisitor {
    private static final int EXTRA_STACK = 2;
    private static final int EXTRA_LOCALS = 6;

    private final String key;
    private boolean defines;

    Method(@Nullable MethodVisitor next, String key) {
      super(Opcodes.ASM9, next);
      this.key = key;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (name.equals("defineClass") && opcode != Opcodes.INVOKESTATIC) {
        if (owner.equals("java/lang/invoke/MethodHandles$Lookup") && descriptor.equals(OF_LOOKUP)) {
          defines = true;
          visitInsn(Opcodes.SWAP);
          visitInsn(Opcodes.DUP_X1);
          visitInsn(Opcodes.SWAP);
          callRuntime("choose", "(Ljava/lang/Object;[B)[B");
        } else if (descriptor.startsWith(OF_LOADER)
            && descriptor.substring(OF_LOADER.length()).matches(OF_LOADER_ENDS)) {
          defines = true;
          swapArguments(descriptor.charAt(OF_LOADER.length()) != ')');
        }
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    private void swapArguments(boolean hasDomain) {
      int name = maxLocals.getOrDefault(key, 0);
      int bytes = name + 1;
      int offset = name + 2;
      int length = name + 3;
      int domain = name + 4;
      int chosen = name + 5;
      if (hasDomain) {
        visitVarInsn(Opcodes.ASTORE, domain);
      }
      visitVarInsn(Opcodes.ISTORE, length);
      visitVarInsn(Opcodes.ISTORE, offset);
      visitVarInsn(Opcodes.ASTORE, bytes);
      visitVarInsn(Opcodes.ASTORE, name);

      visitInsn(Opcodes.DUP);
      visitVarInsn(Opcodes.ALOAD, bytes);
      visitVarInsn(Opcodes.ILOAD, offset);
      visitVarInsn(Opcodes.ILOAD, length);
      callRuntime("choose", "(Ljava/lang/Object;[BII)[B");
      visitVarInsn(Opcodes.ASTORE, chosen);

      visitVarInsn(Opcodes.ALOAD, name);
      visitVarInsn(Opcodes.ALOAD, chosen);
      for (int number : new int[] {offset, length}) {
        visitVarInsn(Opcodes.ALOAD, chosen);
        visitVarInsn(Opcodes.ALOAD, bytes);
        visitVarInsn(Opcodes.ILOAD, number);
        callRuntime(number == offset ? "offset" : "length", "([B[BI)I");
      }
      if (hasDomain) {
        visitVarInsn(Opcodes.ALOAD, domain);
      }
    }

    private void callRuntime(String name, String descriptor) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, RUNTIME, name, descriptor, false);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      if (defines) {
        maxLocals.put(key, locals);
        super.visitMaxs(stack + EXTRA_STACK, locals + EXTRA_LOCALS);
      } else {
        super.visitMaxs(stack, locals);
      }
    }
  }
}
