package programs.calls;

/**
 * Constructors that throw, each in another place. Each {@code after} must be the constructor's
 * sibling.
 */
public final class Constructors {
  static class Parent {
    Parent(int number) {
      if (number < 0) {
        throw new IllegalArgumentException("in the superclass");
      }
    }
  }

  static final class InArgument extends Parent {
    InArgument() {
      super(fail());
    }
  }

  static final class InSuperclass extends Parent {
    InSuperclass() {
      super(-1);
    }
  }

  static final class InJdk extends java.io.StringWriter {
    InJdk() {
      super(-1);
    }
  }

  static final class InBody extends Parent {
    InBody() {
      this(new StringBuilder("made before this").length());
      fail();
    }

    InBody(int number) {
      super(number);
    }
  }

  public static void main(String[] args) {
    for (int kind = 0; kind < 4; kind++) {
      try {
        System.out.println(
            kind == 0
                ? new InArgument()
                : kind == 1 ? new InSuperclass() : kind == 2 ? new InJdk() : new InBody());
      } catch (IllegalArgumentException e) {
        after(e.getMessage());
      }
    }
  }

  static int fail() {
    throw new IllegalArgumentException("in fail");
  }

  static void after(String message) {
    System.out.println(message);
  }
}
