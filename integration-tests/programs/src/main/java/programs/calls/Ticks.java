package programs.calls;

/** Calls a method at once, and again after a delay of two seconds is over. */
public final class Ticks {
  public static void main(String[] args) throws InterruptedException {
    tick("early");
    Thread.sleep(2100);
    tick("late");
  }

  static void tick(String when) {}
}
