package programs.lines;

import java.util.Collections;
import java.util.Map;

/** Has a branch, a loop that is cut, a handler, an array's element and a result of the JDK's. */
public final class Squares {
  public static void main(String[] args) {
    for (int call = 0; call < 3; call++) {
      System.out.println(sum(20));
    }
  }

  static long sum(int count) {
    Map<String, Integer> starts = Collections.singletonMap("first", 5);
    long sum = starts.get("first");
    int[] odd = new int[1];
    for (int i = 0; i < count; i++) {
      if (i % 2 == 1) {
        odd[0] = i;
      }
      sum += (long) i * i;
    }
    try {
      sum += odd[count];
    } catch (ArrayIndexOutOfBoundsException e) {
      sum = -sum;
    }
    return sum;
  }
}
