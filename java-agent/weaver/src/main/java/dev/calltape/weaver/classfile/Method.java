package dev.calltape.weaver.classfile;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A method as it was given. */
public final class Method {
  public final int access;
  public final String name;
  public final String descriptor;
  public final @Nullable Code code;

  final int end;

  private final ClassFile file;
  private final int start;

  Method(ClassFile file, int start) {
    this.file = file;
    this.start = start;
    // Before Java 5 an attribute stood for that flag.
    boolean isSynthetic = file.findAttribute(start + 6, "Synthetic") != 0;
    access = file.shortAt(start) | (isSynthetic ? Opcodes.ACC_SYNTHETIC : 0);
    name = file.textAt(start + 2);
    descriptor = file.textAt(start + 4);
    end = file.skipAttributes(start + 6);
    int attribute = file.findAttribute(start + 6, "Code");
    code = attribute == 0 ? null : new Code(file, attribute);
  }

  /** Its name and descriptor. */
  public String key() {
    return name + descriptor;
  }

  public boolean isAnnotated() {
    return file.findAttribute(start + 6, "RuntimeVisibleAnnotations") != 0;
  }

  public @Nullable Annotation annotation(String descriptor) {
    return Annotation.find(file, start + 6, descriptor);
  }

  /** As {@code javac -parameters} keeps them. One that is not known is empty. */
  public String[] declaredParameterNames(int count) {
    int attribute = file.findAttribute(start + 6, "MethodParameters");
    int declared = attribute == 0 ? 0 : file.byteAt(attribute + 6);
    String[] names = new String[count];
    for (int index = 0; index < count; index++) {
      names[index] = index < declared ? file.textAt(attribute + 7 + 4 * index) : "";
    }
    return names;
  }
}
