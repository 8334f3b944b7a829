package programs.flight;

import java.util.function.IntUnaryOperator;

/** The desk defines this again and again, each time with other digits in its name. */
public final class Script0000000 implements IntUnaryOperator {
  private int total0000000;

  @Override
  public int applyAsInt(int number) {
    try {
      total0000000 += Math.addExact(number, Integer.MAX_VALUE);
    } catch (ArithmeticException e) {
      total0000000 = number;
    }
    return total0000000;
  }
}
