package programs.limits;

/** Recurses as deep as its argument says, on the main thread and then on another. */
public final class Depth {
  static int count(int n) {
    return n == 0 ? 0 : 1 + count(n - 1);
  }

  public static void main(String[] args) throws InterruptedException {
    Runnable recursion = () -> print(Integer.parseInt(args[0]));
    if (!Boolean.getBoolean("sparesMain")) {
      recursion.run();
    }
    Thread thread = new Thread(recursion);
    thread.start();
    thread.join();
    System.out.println(String.join(" ", args));
  }

  private static void print(int depth) {
    try {
      System.out.println("depth " + count(depth));
    } catch (StackOverflowError overflow) {
      System.out.println("overflow");
    }
  }
}
