package programs.limits;

/** Fills the heap, catches the error, frees the heap and goes on. */
public final class FullHeap {
  static final class Link {
    final Link next;
    final long[] ballast = new long[512];

    Link(Link next) {
      this.next = next;
    }
  }

  static Link chain;

  public static void main(String[] args) {
    try {
      fill();
    } catch (OutOfMemoryError e) {
      chain = null;
      after();
    }
  }

  static void fill() {
    while (true) {
      chain = new Link(chain);
    }
  }

  static void after() {
    System.out.println("went on");
  }
}
