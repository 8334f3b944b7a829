package dev.calltape.weaver.classfile;

/** A row of an exception table. */
public final class Handler {
  public final int start;
  public final int end;
  public final int target;

  /** The index of a class, or zero for any. */
  final int type;

  Handler(int start, int end, int target, int type) {
    this.start = start;
    this.end = end;
    this.target = target;
    this.type = type;
  }

  public boolean isFinally() {
    return type == 0;
  }
}
