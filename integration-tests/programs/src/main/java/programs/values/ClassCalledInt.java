package programs.values;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import programs.ClassFiles;
import programs.Expect;

/**
 * An obfuscator may call a class {@code int}. Its arrays must not be taken for arrays of numbers,
 * nor the reverse.
 */
public final class ClassCalledInt {
  public static void main(String[] args) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "int", null, "java/lang/Object", null);
    Class<?> type = new ClassFiles(null).define(writer.toByteArray());
    Expect.shows(java.lang.reflect.Array.newInstance(type, 2), "int[][null, null]");
    Expect.shows(new int[] {1, 2}, "int[][1, 2]");
  }
}
