package dev.calltape.weaver.classfile;

import java.util.BitSet;

/** The source lines of a method's original code. Zero stands for none. */
public final class Lines {
  static final String ATTRIBUTE = "LineNumberTable";
  static final int ROW_BYTES = 4;

  private final ClassFile file;

  /** They need not be in the order of the code. */
  private final int[] rows;

  public Lines(Code code) {
    file = code.file;
    rows = Rows.offsetsOf(code, ATTRIBUTE, ROW_BYTES);
  }

  public int at(int pc) {
    int found = 0;
    for (int row : rows) {
      if (startOf(row) <= pc && (found == 0 || startOf(row) >= startOf(found))) {
        found = row;
      }
    }
    return found == 0 ? 0 : lineOf(found);
  }

  /** The pcs at which a line begins. */
  public BitSet starts() {
    BitSet starts = new BitSet();
    for (int row : rows) {
      starts.set(startOf(row));
    }
    return starts;
  }

  public boolean has(int line) {
    for (int row : rows) {
      if (lineOf(row) == line) {
        return true;
      }
    }
    return false;
  }

  /** The greatest integer if there are none. */
  public int least() {
    int least = Integer.MAX_VALUE;
    for (int row : rows) {
      least = Math.min(least, lineOf(row));
    }
    return least;
  }

  public int first() {
    int row = firstRow();
    return row == 0 ? 0 : lineOf(row);
  }

  /** The pc at which the code first leaves its first line, or one past any code. */
  public int endOfFirst() {
    int first = firstRow();
    int end = Integer.MAX_VALUE;
    for (int row : rows) {
      if (first != 0 && startOf(row) >= startOf(first) && lineOf(row) != lineOf(first)) {
        end = Math.min(end, startOf(row));
      }
    }
    return end;
  }

  private int firstRow() {
    int found = 0;
    for (int row : rows) {
      if (lineOf(row) != 0 && (found == 0 || startOf(row) < startOf(found))) {
        found = row;
      }
    }
    return found;
  }

  private int startOf(int row) {
    return file.shortAt(row);
  }

  private int lineOf(int row) {
    return file.shortAt(row + 2);
  }
}
