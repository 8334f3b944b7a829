package dev.calltape.weaver.classfile;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An annotation that is visible at run time, read in place. The JVM loads a class whose annotations
 * are malformed, so here those are merely absent.
 */
public final class Annotation {
  private static final int MAX_NESTING = 32;

  private final ClassFile file;

  /** The offset of its type's name. */
  private final int start;

  private Annotation(ClassFile file, int start) {
    this.file = file;
    this.start = start;
  }

  /** Takes the offset of a count of attributes. */
  static @Nullable Annotation find(ClassFile file, int table, String descriptor) {
    int attribute = file.findAttribute(table, "RuntimeVisibleAnnotations");
    try {
      int offset = attribute + 8;
      for (int left = attribute == 0 ? 0 : file.shortAt(attribute + 6); left > 0; left--) {
        Annotation annotation = new Annotation(file, offset);
        if (file.textAt(offset).equals(descriptor)) {
          return annotation;
        }
        offset = annotation.skipElements(offset + 2, 0);
      }
      return null;
    } catch (RuntimeException malformed) {
      return null;
    }
  }

  public int integer(String element, int absent) {
    try {
      int value = valueOf(element, 'I');
      return value == 0 ? absent : file.integerAt(value);
    } catch (RuntimeException malformed) {
      return absent;
    }
  }

  public List<String> texts(String element) {
    List<String> texts = new ArrayList<>();
    try {
      int array = valueOf(element, '[');
      for (int index = 0; array != 0 && index < file.shortAt(array); index++) {
        texts.add(file.textAt(array + 3 + 3 * index));
      }
    } catch (RuntimeException malformed) {
      texts.clear();
    }
    return texts;
  }

  /** The offset after the value's tag, or zero. */
  private int valueOf(String element, char tag) {
    int offset = start + 4;
    for (int left = file.shortAt(start + 2); left > 0; left--) {
      if (file.textAt(offset).equals(element) && file.byteAt(offset + 2) == tag) {
        return offset + 3;
      }
      offset = skipValue(offset + 2, 0);
    }
    return 0;
  }

  private int skipElements(int count, int nesting) {
    int offset = count + 2;
    for (int left = file.shortAt(count); left > 0; left--) {
      offset = skipValue(offset + 2, nesting);
    }
    return offset;
  }

  private int skipValue(int value, int nesting) {
    if (nesting > MAX_NESTING) {
      throw new IllegalArgumentException("its annotations are nested too deeply");
    }
    switch (file.byteAt(value)) {
      case 'e':
        return value + 5;
      case '@':
        return skipElements(value + 3, nesting + 1);
      case '[':
        int offset = value + 3;
        for (int left = file.shortAt(value + 1); left > 0; left--) {
          offset = skipValue(offset, nesting + 1);
        }
        return offset;
      default:
        return value + 3;
    }
  }
}
