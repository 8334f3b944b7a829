package dev.calltape.weaver.classfile;

/** The named locals of a method's original code, each by its index in their table. */
public final class Variables {
  static final String ATTRIBUTE = "LocalVariableTable";
  static final int ROW_BYTES = 10;

  private final ClassFile file;
  private final int[] rows;

  public Variables(Code code) {
    file = code.file;
    rows = Rows.offsetsOf(code, ATTRIBUTE, ROW_BYTES);
  }

  public int count() {
    return rows.length;
  }

  public int startOf(int variable) {
    return file.shortAt(rows[variable]);
  }

  public String nameOf(int variable) {
    return file.textAt(rows[variable] + 4);
  }

  public String descriptorOf(int variable) {
    return file.textAt(rows[variable] + 6);
  }

  public int slotOf(int variable) {
    return file.shortAt(rows[variable] + 8);
  }
}
