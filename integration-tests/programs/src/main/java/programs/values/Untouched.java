package programs.values;

import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Optional;
import org.objectweb.asm.Label;

/**
 * Passes objects that count every call of their own methods, bare and inside the JDK's wrappers.
 */
public final class Untouched {
  static int calls;

  static final class Items extends AbstractList<String> {
    @Override
    public String get(int index) {
      calls++;
      return "item";
    }

    @Override
    public int size() {
      calls++;
      return 1;
    }

    @Override
    public int hashCode() {
      return calls++;
    }

    @Override
    public boolean equals(Object other) {
      calls++;
      return this == other;
    }
  }

  static final class Label {
    final boolean fails;

    Label(boolean fails) {
      this.fails = fails;
    }

    @Override
    public String toString() {
      calls++;
      if (fails) {
        throw new IllegalStateException("cannot be printed");
      }
      return "printed";
    }
  }

  static final class Failure extends RuntimeException {
    Failure() {
      super("kept in the field", null, false, false);
    }

    @Override
    public String getMessage() {
      calls++;
      return "computed";
    }

    @Override
    public synchronized Throwable getCause() {
      calls++;
      return null;
    }

    @Override
    public StackTraceElement[] getStackTrace() {
      calls++;
      return new StackTraceElement[0];
    }
  }

  static final class Amount extends BigDecimal {
    Amount() {
      super(1);
    }

    @Override
    public String toString() {
      calls++;
      return "1";
    }
  }

  public static void main(String[] args) {
    pass(
        new Items(), Collections.synchronizedCollection(Collections.unmodifiableList(new Items())));
    pass(new Label(false), Optional.of(new Label(true)));
    pass(new Failure(), new Amount());
    if (args.length == 0) {
      System.out.println(calls + " calls");
    }
  }

  static void pass(Object first, Object second) {}
}
