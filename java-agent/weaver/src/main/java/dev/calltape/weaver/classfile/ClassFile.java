package dev.calltape.weaver.classfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

/** A class as it was given: its constants, and where its methods lie. */
public final class ClassFile {
  public final int version;
  public final String name;

  /** Empty for a class without one, as is {@link #sourceFile}. */
  public final String parent;

  public final String sourceFile;
  public final List<Method> methods = new ArrayList<>();

  final byte[] bytes;
  final int constantCount;
  final int constantsEnd;

  private final ClassReader reader;
  private final char[] buffer;
  private final Map<String, Integer> classIndexes = new HashMap<>();

  /** A pool may name a class twice. By the index of either, this is the first one's. */
  private final int[] firstClassIndexes;

  private final SortedSet<Integer> integers = new TreeSet<>();
  private final int[] bootstrapOffsets;

  /** The offset of the count of fields. */
  private final int fields;

  /** The offset of the count of the class's own attributes. */
  private final int attributes;

  public ClassFile(byte[] bytes) {
    this.bytes = bytes;
    reader = new ClassReader(bytes);
    buffer = new char[reader.getMaxStringLength()];
    version = shortAt(6);
    constantCount = reader.getItemCount();
    constantsEnd = reader.header;
    firstClassIndexes = new int[constantCount];
    indexConstants();
    name = reader.readClass(constantsEnd + 2, buffer);
    parent = shortAt(constantsEnd + 4) == 0 ? "" : reader.readClass(constantsEnd + 4, buffer);
    fields = constantsEnd + 8 + 2 * shortAt(constantsEnd + 6);
    attributes = readMethods(skipFields(fields));
    int source = findAttribute(attributes, "SourceFile");
    sourceFile = source == 0 ? "" : textAt(source + 6);
    bootstrapOffsets = readBootstraps(findAttribute(attributes, "BootstrapMethods"));
  }

  /** Whether the class with this internal name is among the constants. */
  public boolean refersTo(String className) {
    return classIndexes.containsKey(className);
  }

  /** Empty for a class without one. */
  public String firstInterface() {
    return shortAt(constantsEnd + 6) == 0 ? "" : reader.readClass(constantsEnd + 8, buffer);
  }

  public boolean declares(String methodName) {
    for (Method method : methods) {
      if (method.name.equals(methodName)) {
        return true;
      }
    }
    return false;
  }

  public boolean declaresFinalField(String fieldName) {
    int offset = fields + 2;
    for (int left = shortAt(fields); left > 0; left--) {
      if (textAt(offset + 2).equals(fieldName)) {
        return (shortAt(offset) & Opcodes.ACC_FINAL) != 0;
      }
      offset = skipAttributes(offset + 6);
    }
    return false;
  }

  public boolean hasAttribute(String attributeName) {
    return findAttribute(attributes, attributeName) != 0;
  }

  public @Nullable Annotation annotation(String descriptor) {
    return Annotation.find(this, attributes, descriptor);
  }

  public SortedSet<Integer> integers() {
    return integers;
  }

  /** The index of the class's constant, or zero. */
  int indexOfClass(String className) {
    Integer index = classIndexes.get(className);
    return index == null ? 0 : index;
  }

  int firstIndexOfClass(int index) {
    return firstClassIndexes[index];
  }

  /** Takes the index of a field or a method. The next two also take that of a call site. */
  String classOf(int constant) {
    return textAt(reader.getItem(constant));
  }

  String ownerOf(int member) {
    return reader.readClass(reader.getItem(member), buffer);
  }

  String nameOf(int member) {
    return textAt(nameAndTypeOf(member));
  }

  String descriptorOf(int member) {
    return textAt(nameAndTypeOf(member) + 2);
  }

  /** The method that a lambda or a method reference calls, if the call site makes one. */
  @Nullable Handle lambdaTargetOf(int callSite) {
    int bootstrap = bootstrapOffsets[shortAt(reader.getItem(callSite))];
    String factory = ownerOf(shortAt(reader.getItem(shortAt(bootstrap)) + 1));
    if (!factory.equals("java/lang/invoke/LambdaMetafactory") || shortAt(bootstrap + 2) < 2) {
      return null;
    }
    Object target = reader.readConst(shortAt(bootstrap + 6), buffer);
    return target instanceof Handle ? (Handle) target : null;
  }

  int byteAt(int offset) {
    return bytes[offset] & 0xff;
  }

  int shortAt(int offset) {
    return (bytes[offset] & 0xff) << 8 | (bytes[offset + 1] & 0xff);
  }

  int intAt(int offset) {
    return shortAt(offset) << 16 | shortAt(offset + 2);
  }

  /** The integer whose index lies at the offset. */
  int integerAt(int offset) {
    return intAt(reader.getItem(shortAt(offset)));
  }

  /** The text whose index lies at the offset. Index zero is the empty one. */
  String textAt(int offset) {
    String text = reader.readUTF8(offset, buffer);
    return text == null ? "" : text;
  }

  /** Takes the offset of a count of attributes. Returns the offset of that attribute, or zero. */
  int findAttribute(int table, String attributeName) {
    int attribute = table + 2;
    for (int left = shortAt(table); left > 0; left--) {
      if (textAt(attribute).equals(attributeName)) {
        return attribute;
      }
      attribute = skipAttribute(attribute);
    }
    return 0;
  }

  int skipAttributes(int table) {
    int offset = table + 2;
    for (int left = shortAt(table); left > 0; left--) {
      offset = skipAttribute(offset);
    }
    return offset;
  }

  int skipAttribute(int attribute) {
    int length = intAt(attribute + 2);
    if (length < 0 || length > bytes.length - attribute - 6) {
      throw new IllegalArgumentException("its class file is malformed");
    }
    return attribute + 6 + length;
  }

  private int nameAndTypeOf(int member) {
    return reader.getItem(shortAt(reader.getItem(member) + 2));
  }

  private void indexConstants() {
    for (int index = 1; index < constantCount; index++) {
      int offset = reader.getItem(index);
      int tag = offset == 0 ? 0 : bytes[offset - 1];
      if (tag == Constants.CLASS) {
        Integer first = classIndexes.putIfAbsent(textAt(offset), index);
        firstClassIndexes[index] = first == null ? index : first;
      } else if (tag == Constants.INTEGER) {
        integers.add(intAt(offset));
      }
    }
  }

  private int skipFields(int table) {
    int offset = table + 2;
    for (int left = shortAt(table); left > 0; left--) {
      offset = skipAttributes(offset + 6);
    }
    return offset;
  }

  private int readMethods(int table) {
    int offset = table + 2;
    for (int left = shortAt(table); left > 0; left--) {
      Method method = new Method(this, offset);
      methods.add(method);
      offset = method.end;
    }
    return offset;
  }

  private int[] readBootstraps(int attribute) {
    int[] offsets = new int[attribute == 0 ? 0 : shortAt(attribute + 6)];
    int offset = attribute + 8;
    for (int index = 0; index < offsets.length; index++) {
      offsets[index] = offset;
      offset += 4 + 2 * shortAt(offset + 2);
    }
    return offsets;
  }
}
