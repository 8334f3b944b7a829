package dev.calltape.agent;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/** What {@code calltape weave} must know of a class file, whether or not it is woven. */
final class Declarations extends ClassVisitor {
  private static final int CLASS_TAG = 7;

  static final class Field {
    final String name;
    final String descriptor;
    final int modifiers;

    Field(String name, String descriptor, int modifiers) {
      this.name = name;
      this.descriptor = descriptor;
      this.modifiers = modifiers;
    }
  }

  final String name;
  final boolean callsProbe;
  final List<Field> fields = new ArrayList<>();

  /** Empty unless it is a {@code module-info}. */
  String module = "";

  boolean hasMain;

  private Declarations(String name, boolean callsProbe) {
    super(Opcodes.ASM9);
    this.name = name;
    this.callsProbe = callsProbe;
  }

  static Declarations of(byte[] classFile, String probe) {
    ClassReader reader = new ClassReader(classFile);
    // Some classes call only the probe's siblings.
    String probePackage = probe.substring(0, probe.lastIndexOf('/') + 1);
    Declarations declared =
        new Declarations(reader.getClassName().replace('/', '.'), refersTo(reader, probePackage));
    reader.accept(declared, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return declared;
  }

  private static boolean refersTo(ClassReader reader, String classPrefix) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset != 0
          && reader.readByte(offset - 1) == CLASS_TAG
          && reader.readUTF8(offset, buffer).startsWith(classPrefix)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable ModuleVisitor visitModule(String name, int access, @Nullable String version) {
    module = name;
    return null;
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String generic,
      @Nullable Object value) {
    // ASM keeps flags of its own in the upper half.
    fields.add(new Field(name, descriptor, access & 0xffff));
    return null;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String generic,
      String @Nullable [] exceptions) {
    hasMain |= name.equals("main") && descriptor.equals("([Ljava/lang/String;)V");
    return null;
  }
}
