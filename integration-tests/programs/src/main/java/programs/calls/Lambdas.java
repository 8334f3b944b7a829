package programs.calls;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Lambdas show what they captured apart from their parameters. */
public final class Lambdas {
  interface Portable extends Supplier<String>, Serializable {}

  final int base = 100;

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    System.out.println(apply(new Lambdas().adder(20L)) + apply(Lambdas::twice));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject((Portable) () -> "came back");
    }
    System.out.println(
        ((Portable)
                new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
            .get());
  }

  IntUnaryOperator adder(long extra) {
    return number -> base + (int) extra + number;
  }

  static int apply(IntUnaryOperator operator) {
    return operator.applyAsInt(3);
  }

  static int twice(int number) {
    return 2 * number;
  }
}
