package programs.bytecode;

import org.objectweb.asm.Opcodes;

/**
 * Hot loops over a getter, a synchronized block that returns inside try/finally, and a method of
 * 7,990 bytes.
 */
public final class HotMethods {
  private final Object lock = new Object();
  int count;

  public static void main(String[] args) throws ReflectiveOperationException {
    HotMethods methods = new HotMethods();
    long sum = 0;
    for (int round = 0; round < 30_000; round++) {
      sum += methods.locked(round);
    }
    Generated.run(
        "Large",
        Opcodes.V1_8,
        code -> {
          for (int length = 0; length < 7985; length++) {
            code.visitInsn(Opcodes.NOP);
          }
        });
    System.out.println(sum);
  }

  int count() {
    return count;
  }

  int locked(int round) {
    try {
      synchronized (lock) {
        try {
          return count() / (round + 1);
        } catch (ArithmeticException e) {
          return -1;
        }
      }
    } finally {
      count++;
    }
  }
}
