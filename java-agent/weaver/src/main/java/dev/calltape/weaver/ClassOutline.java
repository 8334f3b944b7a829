package dev.calltape.weaver;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * The facts about a class file that are needed before ASM's visitors tell them, or that those never
 * tell.
 */
final class ClassOutline {
  private static final int INTEGER_TAG = 3;
  private static final int CLASS_TAG = 7;

  /** More integers than a class can have sites. */
  private static final int RANGE = 1 << 20;

  static final class Code {
    final int maxLocals;
    final int length;

    Code(int maxLocals, int length) {
      this.maxLocals = maxLocals;
      this.length = length;
    }
  }

  private static final class Callees extends ClassVisitor {
    final Set<String> classes = new HashSet<>();

    Callees() {
      super(Opcodes.ASM9);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      return new MethodVisitor(Opcodes.ASM9) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String type, boolean isInterface) {
          classes.add(owner);
        }
      };
    }
  }

  private final ClassReader reader;
  private final char[] buffer;
  private final Map<String, Code> methods = new LinkedHashMap<>();
  private final NavigableMap<Integer, Integer> integerOffsets = new TreeMap<>();

  ClassOutline(ClassReader reader) {
    this.reader = reader;
    buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      if (hasTag(item, INTEGER_TAG)) {
        integerOffsets.put(reader.readInt(reader.getItem(item)), reader.getItem(item));
      }
    }
    int interfaces = reader.header + 6;
    int fields = interfaces + 2 + 2 * reader.readUnsignedShort(interfaces);
    readMembers(readMembers(fields));
  }

  /** The methods that have code, each by its name and descriptor. */
  Map<String, Code> methods() {
    return methods;
  }

  Code code(String method) {
    return Objects.requireNonNull(methods.get(method), "it has no code");
  }

  /** For each integer constant, where it lies in the class file. */
  Map<Integer, Integer> integerOffsets() {
    return integerOffsets;
  }

  /** The start of a range of integers that are not among the class's constants. */
  int unusedIntegers() {
    int start = 0x4354_0000;
    for (int used : integerOffsets.tailMap(start).keySet()) {
      if (used - start >= RANGE) {
        break;
      }
      start = Math.addExact(used, 1);
    }
    return start;
  }

  /** A constant alone says nothing: a redefined class keeps those of its earlier versions. */
  boolean calls(String className) {
    if (!refersTo(className)) {
      return false;
    }
    Callees callees = new Callees();
    reader.accept(callees, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return callees.classes.contains(className);
  }

  private boolean refersTo(String className) {
    for (int item = 1; item < reader.getItemCount(); item++) {
      if (hasTag(item, CLASS_TAG)
          && className.equals(reader.readUTF8(reader.getItem(item), buffer))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasTag(int item, int tag) {
    int offset = reader.getItem(item);
    return offset != 0 && reader.readByte(offset - 1) == tag;
  }

  /** Reads the table of fields or of methods, and returns the offset after it. */
  private int readMembers(int table) {
    int offset = table + 2;
    for (int members = reader.readUnsignedShort(table); members > 0; members--) {
      int member = offset;
      offset += 8;
      for (int attributes = reader.readUnsignedShort(member + 6); attributes > 0; attributes--) {
        if ("Code".equals(reader.readUTF8(offset, buffer))) {
          methods.put(
              reader.readUTF8(member + 2, buffer) + reader.readUTF8(member + 4, buffer),
              new Code(reader.readUnsignedShort(offset + 8), reader.readInt(offset + 10)));
        }
        offset += 6 + reader.readInt(offset + 2);
      }
    }
    return offset;
  }
}
