package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Annotation;
import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Method;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Passes on what Kotlin's compiler says of a class, where the JVM's names or types hide that. */
final class KotlinMetadata {
  private static final int KIND_OF_CLASS = 1;

  private KotlinMetadata() {}

  static void report(ClassFile file, Annotation metadata, Report report) {
    List<String> strings = metadata.texts("d2");
    if (mayHaveMangledName(file) || mayNameUnboxedType(strings)) {
      report.kotlinKind = metadata.integer("k", KIND_OF_CLASS);
      report.kotlinData = metadata.texts("d1");
      report.kotlinStrings = strings;
    }
  }

  /** A value class adds a hyphen and a hash, and {@code internal} a dollar sign and the module. */
  private static boolean mayHaveMangledName(ClassFile file) {
    for (Method method : file.methods) {
      boolean mayBeInternal =
          (method.access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_PUBLIC;
      if (method.name.indexOf('-') > 0 || (mayBeInternal && method.name.indexOf('$') > 0)) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayNameUnboxedType(List<String> strings) {
    for (String string : strings) {
      if (string.startsWith("Lkotlin/U") || string.equals("Lkotlin/time/Duration;")) {
        return true;
      }
    }
    return false;
  }
}
