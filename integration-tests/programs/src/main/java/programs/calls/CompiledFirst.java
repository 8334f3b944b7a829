package programs.calls;

import java.lang.reflect.Method;

/**
 * Has its methods compiled while the probes are on standby, and then calls them from a start
 * method. It does so again once they have gone back there.
 */
public final class CompiledFirst {
  static int total;

  public static void main(String[] args) throws Exception {
    Method isAsleep = Class.forName("java.lang.CalltapeStandby").getDeclaredMethod("isAsleep");
    isAsleep.setAccessible(true);
    for (int round = 0; round < 2; round++) {
      for (int waits = 0; waits < 6000 && !(Boolean) isAsleep.invoke(null); waits++) {
        Thread.sleep(10);
      }
      System.out.println("asleep: " + isAsleep.invoke(null));
      for (int number = 0; number <= 200_000; number++) {
        dispatch(number, isAsleep);
      }
    }
    System.out.println(total);
  }

  static void dispatch(int number, Method isAsleep) throws Exception {
    if (number == 200_000) {
      start(number, isAsleep);
    } else {
      add(number);
    }
  }

  static void start(int number, Method isAsleep) throws Exception {
    System.out.println("asleep: " + isAsleep.invoke(null));
    dispatch(number - 1, isAsleep);
  }

  static void add(int number) {
    total += number & 1;
  }
}
