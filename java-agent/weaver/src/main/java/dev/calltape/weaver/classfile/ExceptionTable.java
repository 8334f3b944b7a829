package dev.calltape.weaver.classfile;

import java.util.ArrayList;
import java.util.List;

/** The exception table of a method's new code. A row ranks behind those added before it. */
public final class ExceptionTable {
  private static final int ROW_BYTES = 8;

  private final Bytes rows = new Bytes(2 * ROW_BYTES);

  /** The starts and ends of gaps, in turn. */
  private final List<Integer> gaps = new ArrayList<>();

  ExceptionTable() {}

  /** No row that is added later covers this code. Gaps come in their order. */
  public void leaveGap(int start, int end) {
    gaps.add(start);
    gaps.add(end);
  }

  public void addFinally(int start, int end, int target) {
    add(start, end, target, 0);
  }

  void add(int start, int end, int target, int type) {
    int from = start;
    for (int gap = 0; gap < gaps.size() && gaps.get(gap) < end; gap += 2) {
      addRow(from, gaps.get(gap), target, type);
      from = Math.max(from, gaps.get(gap + 1));
    }
    addRow(from, end, target, type);
  }

  int size() {
    return rows.size() / ROW_BYTES;
  }

  void writeTo(Bytes out) {
    out.writeShort(size());
    out.append(rows);
  }

  private void addRow(int start, int end, int target, int type) {
    if (start < end) {
      rows.writeShort(start);
      rows.writeShort(end);
      rows.writeShort(target);
      rows.writeShort(type);
    }
  }
}
