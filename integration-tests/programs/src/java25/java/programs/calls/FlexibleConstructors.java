package programs.calls;

/**
 * Statements before {@code super()}: a branch, a {@code new}, a try block, a field write and a long
 * parameter.
 */
public final class FlexibleConstructors {
  static class Parent {
    Parent(String name) {}
  }

  static final class Child extends Parent {
    final long size;

    Child(long size, String text) {
      if (size < 0) {
        throw new IllegalArgumentException("negative");
      }
      StringBuilder name = new StringBuilder("n");
      try {
        name.append(parse(text));
      } catch (IllegalStateException e) {
        name.append('?');
      }
      this.size = size;
      super(name.toString());
      after("built");
    }
  }

  void main() {
    System.out.println(new Child(1, "one").size + new Child(2, "").size);
    try {
      System.out.println(new Child(-1, "x").size);
    } catch (IllegalArgumentException e) {
      after(e.getMessage());
    }
  }

  static int parse(String text) {
    if (text.isEmpty()) {
      throw new IllegalStateException("empty");
    }
    return text.length();
  }

  static void after(String what) {}
}
