package dev.calltape.weaver.classfile;

import java.util.Arrays;

/** Finds the rows of a table for debuggers, which a method may have in several attributes. */
final class Rows {
  private Rows() {}

  static int[] offsetsOf(Code code, String attributeName, int rowBytes) {
    int[] rows = new int[0];
    for (int attribute : code.attributes) {
      if (code.file.textAt(attribute).equals(attributeName)) {
        int first = rows.length;
        rows = Arrays.copyOf(rows, first + code.file.shortAt(attribute + 6));
        for (int row = first; row < rows.length; row++) {
          rows[row] = attribute + 8 + (row - first) * rowBytes;
        }
      }
    }
    return rows;
  }
}
