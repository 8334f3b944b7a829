package programs.lines;

/** Hot methods that store and branch within monitors and finally blocks. */
public final class HotLocks {
  private final Object lock = new Object();
  private final int[] counts = new int[2];

  public static void main(String[] args) {
    HotLocks locks = new HotLocks();
    long sum = 0;
    for (int round = 0; round < 30_000; round++) {
      sum += locks.straight(round) + locks.looping(round);
    }
    System.out.println(sum);
  }

  int straight(int round) {
    int half = round / 2;
    try {
      synchronized (lock) {
        if (round % 3 == 0) {
          return half;
        }
        counts[0] = half;
      }
    } finally {
      half++;
    }
    return half;
  }

  int looping(int round) {
    int sum = 0;
    for (int i = 0; i < 3; i++) {
      try {
        synchronized (lock) {
          synchronized (counts) {
            if (i == round % 4) {
              break;
            }
            do {
              sum++;
            } while (sum < i);
          }
        }
      } finally {
        counts[1] = sum;
      }
    }
    return sum;
  }
}
