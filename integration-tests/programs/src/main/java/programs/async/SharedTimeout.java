package programs.async;

import java.util.ArrayList;
import java.util.List;

/** Two requests schedule one object. The first calls it off again. */
public final class SharedTimeout {
  private static final Runnable TIMEOUT = SharedTimeout::timeOut;
  private static final List<Runnable> DUE = new ArrayList<>();

  static void timeOut() {
    System.out.println("timed out");
  }

  static final class Clock {
    void schedule(Runnable task) {
      DUE.add(task);
    }
  }

  static void request(boolean isQuick) {
    new Clock().schedule(TIMEOUT);
    if (isQuick) {
      DUE.clear();
    }
  }

  public static void main(String[] args) {
    request(true);
    request(false);
    DUE.get(0).run();
  }
}
