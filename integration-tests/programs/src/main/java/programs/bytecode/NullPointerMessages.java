package programs.bytecode;

/**
 * The message of a {@code NullPointerException} names locals by their slots, and its stack trace
 * has lines.
 */
public final class NullPointerMessages {
  NullPointerMessages next;

  public static void main(String[] args) {
    for (int kind = 0; kind < 3; kind++) {
      try {
        fail(kind, args.length == 0 ? null : new NullPointerMessages());
      } catch (NullPointerException e) {
        e.printStackTrace(System.out);
      }
    }
  }

  static void fail(long kind, NullPointerMessages parameter) {
    NullPointerMessages local = parameter;
    if (kind == 0) {
      System.out.println(parameter.next == local);
    } else if (kind == 1) {
      local.next = parameter;
    } else {
      new NullPointerMessages().next.next = local;
    }
  }
}
