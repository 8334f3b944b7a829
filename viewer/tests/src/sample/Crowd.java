package sample;

/** A million siblings, and then a stack of 2,000 calls. */
public final class Crowd {
  public static void main(String[] args) {
    for (int number = 1; number <= 1_000_000; number++) {
      try {
        tick(number);
      } catch (IllegalStateException expected) {
        // It is the one to be found.
      }
    }
    descend(2000);
  }

  static void tick(int number) {
    if (number == 777_777) {
      throw new IllegalStateException("lucky");
    }
  }

  static String descend(int levels) {
    return levels == 1 ? bottom() : descend(levels - 1);
  }

  static String bottom() {
    return "";
  }
}
