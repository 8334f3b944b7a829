package dev.calltape.weaver.classfile;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What is added at the end of a constant pool. Each method returns a constant's index. */
public final class Constants {
  static final int INTEGER = 3;
  static final int CLASS = 7;
  private static final int UTF8 = 1;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;

  private static final class AddedMethod {
    final String owner;
    final String name;
    final String descriptor;
    final int index;

    AddedMethod(String owner, String name, String descriptor, int index) {
      this.owner = owner;
      this.name = name;
      this.descriptor = descriptor;
      this.index = index;
    }
  }

  final Bytes added = new Bytes(1024);
  private final DataOutputStream texts = new DataOutputStream(added);
  private final ClassFile file;
  private final Map<String, Integer> classes = new HashMap<>();

  /** They are few, so a search costs less than making a key. */
  private final List<AddedMethod> methods = new ArrayList<>();

  private int count;
  private int stackMapName;

  Constants(ClassFile file) {
    this.file = file;
    count = file.constantCount;
  }

  /** Where the value of the next constant will lie in the edited class. */
  public int nextValueOffset() {
    return file.constantsEnd + added.size() + 1;
  }

  /** It is a new one each time. */
  public int addInteger(int value) {
    added.write(INTEGER);
    added.writeInt(value);
    return count++;
  }

  int count() {
    return count;
  }

  int classNamed(String name) {
    int own = file.indexOfClass(name);
    if (own != 0) {
      return own;
    }
    Integer index = classes.get(name);
    if (index == null) {
      int text = addText(name);
      added.write(CLASS);
      added.writeShort(text);
      index = count++;
      classes.put(name, index);
    }
    return index;
  }

  int method(String owner, String name, String descriptor) {
    for (int known = 0; known < methods.size(); known++) {
      AddedMethod method = methods.get(known);
      if (method.descriptor.equals(descriptor)
          && method.name.equals(name)
          && method.owner.equals(owner)) {
        return method.index;
      }
    }
    int nameAndType = addPair(NAME_AND_TYPE, addText(name), addText(descriptor));
    int index = addPair(METHOD, classNamed(owner), nameAndType);
    methods.add(new AddedMethod(owner, name, descriptor, index));
    return index;
  }

  int stackMapName() {
    if (stackMapName == 0) {
      stackMapName = addText(StackMap.ATTRIBUTE);
    }
    return stackMapName;
  }

  private int addPair(int tag, int first, int second) {
    added.write(tag);
    added.writeShort(first);
    added.writeShort(second);
    return count++;
  }

  private int addText(String text) {
    added.write(UTF8);
    try {
      texts.writeUTF(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return count++;
  }
}
