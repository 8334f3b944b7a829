package sample;

import dev.calltape.Calltape;

/** Has a block that fails, as a test would. */
public final class Audit {
  public static void main(String[] args) {
    try {
      Calltape.record("audit", () -> Ledger.greet(Ledger.owner));
    } catch (NullPointerException expected) {
      // The tape has it.
    }
  }
}
