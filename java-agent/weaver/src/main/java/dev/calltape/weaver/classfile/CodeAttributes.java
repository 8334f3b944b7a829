package dev.calltape.weaver.classfile;

/** Carries the attributes of a method's code over to its new code. */
final class CodeAttributes {
  private CodeAttributes() {}

  /** Returns false for one that is left out. */
  static boolean copy(int attribute, CodeEditor code, Bytes out) {
    ClassFile file = code.original.file;
    switch (file.textAt(attribute)) {
      case Lines.ATTRIBUTE:
        copyRows(attribute, Lines.ROW_BYTES, false, code, out);
        return true;
      case Variables.ATTRIBUTE:
      case "LocalVariableTypeTable":
        copyRows(attribute, Variables.ROW_BYTES, true, code, out);
        return true;
      // Frames are written anew. Neither the JVM nor reflection reads annotations within code.
      case StackMap.ATTRIBUTE:
      case "StackMap":
      case "RuntimeVisibleTypeAnnotations":
      case "RuntimeInvisibleTypeAnnotations":
        return false;
      default:
        out.write(file.bytes, attribute, file.skipAttribute(attribute) - attribute);
        return true;
    }
  }

  /** Each row begins with a pc, which a length may follow. */
  private static void copyRows(
      int attribute, int rowBytes, boolean hasLength, CodeEditor code, Bytes out) {
    ClassFile file = code.original.file;
    int end = file.skipAttribute(attribute);
    int shift = out.size() - attribute;
    out.write(file.bytes, attribute, end - attribute);
    for (int row = attribute + 8; row + rowBytes <= end; row += rowBytes) {
      int pc = file.shortAt(row);
      int position = code.positionNear(pc);
      out.setShort(row + shift, position);
      if (hasLength) {
        out.setShort(row + shift + 2, code.positionNear(pc + file.shortAt(row + 2)) - position);
      }
    }
  }
}
