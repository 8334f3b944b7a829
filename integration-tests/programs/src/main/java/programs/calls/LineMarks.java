package programs.calls;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * A method named {@code from…} returns the line that called it, and one named {@code leave…} the
 * line that it leaves by. Each throw prints its line.
 */
@SuppressWarnings({"UnusedVariable", "ReturnValueIgnored", "Finally", "IntLongMath"})
public final class LineMarks {
  private static final Object LOCK = new Object();

  private LineMarks(int line) {}

  private LineMarks() {
    this(fromHere());
    fromHere();
  }

  public static void main(String[] arguments) throws Exception {
    run();
  }

  static void run() throws Exception {
    new LineMarks();
    for (int choice = 0; choice < 4; choice++) {
      leaveByChoice(choice);
    }
    leaveOnce();
    leaveLongLoop();
    IntStream.range(0, 3).map(LineMarks::fromCallback).sum();
    handOff();
    for (int way = 0; way < 5; way++) {
      try {
        raise(way);
      } catch (Traceless expected) {
        fromHere();
      }
    }
    catchOwn();
    store("tea");
  }

  static int fromHere() {
    return new Throwable().getStackTrace()[1].getLineNumber();
  }

  static int fromCallback(int item) {
    return Arrays.stream(new Throwable().getStackTrace())
        .filter(frame -> frame.getMethodName().equals("run"))
        .findFirst()
        .get()
        .getLineNumber();
  }

  static int leaveByChoice(int choice) {
    if (choice == 0) {
      return fromHere();
    }
    switch (choice) {
      case 1:
        return fromHere();
      case 2:
        synchronized (LOCK) {
          return fromHere();
        }
      default:
        fromHere();
    }
    return fromHere();
  }

  static int leaveOnce() {
    int next = fromHere() + 1;
    return next;
  }

  static int leaveLongLoop() {
    for (int pass = 0; pass < 100; pass++) {
      if (pass % 2 == 0) {
        fromHere();
      } else if (pass == 41) {
        return fromHere();
      } else {
        fromHere();
      }
    }
    return 0;
  }

  static void handOff() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    pool.submit(new Echo(fromHere())).get();
    pool.submit(new Echo(fromHere())).get();
    pool.shutdown();
  }

  static void raise(int way) {
    if (way == 0) {
      throw new Traceless(fromHere());
    }
    if (way == 1) {
      synchronized (LOCK) {
        throw new Traceless(fromHere());
      }
    }
    try {
      try {
        if (way != 4) {
          throw new Traceless(fromHere());
        }
      } finally {
        if (way == 3) {
          fromHere();
        }
      }
    } finally {
      if (way == 4) {
        throw new Traceless(fromHere());
      }
    }
  }

  static void catchOwn() {
    try {
      fromHere();
      throw new Traceless(fromHere());
    } catch (Traceless expected) {
      fromHere();
    }
  }

  static int store(String item) {
    Map<String, Integer> prices = new HashMap<>();
    prices.put(item, 4711);
    int price = prices.get(item);
    List<String> basket = new ArrayList<>();
    long[] totals = new long[2];
    totals[1] = price + 1;
    String coupon = item.concat("-discount");
    char first = coupon.charAt(0);
    return basket.size() + (first == 'x' ? 1 : 0);
  }

  private static final class Echo implements Callable<Integer> {
    private final int line;

    Echo(int line) {
      this.line = line;
    }

    @Override
    public Integer call() {
      return line;
    }
  }

  private static final class Traceless extends RuntimeException {
    private static final long serialVersionUID = 1;

    Traceless(int line) {
      super(null, null, false, false);
      System.out.println(line);
    }
  }
}
