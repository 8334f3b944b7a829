package programs.lines;

import java.util.function.IntSupplier;

/**
 * A comment such as {@code @decoy 2} marks the second line on the trail of the result of {@code
 * decoy}, or of what it throws. A question mark says that this step can only be a guess.
 */
public class Trails {
  static final class Box {
    String text;
    Box inner;
    int count;
  }

  private static int shared;

  static int decoy(boolean takesFirst) {
    int first = 7; // @decoy 3
    int second = 7;
    int chosen = takesFirst ? first : second; // @decoy 2
    return chosen; // @decoy 1
  }

  static String sameFieldOfTwo() {
    Box one = new Box();
    Box two = new Box();
    one.text = null; // @sameFieldOfTwo 3
    two.text = null;
    String read = one.text; // @sameFieldOfTwo 2
    one.text = null;
    return read; // @sameFieldOfTwo 1
  }

  static class Counter {
    int count;
  }

  static final class Recounter extends Counter {
    @SuppressWarnings("HidingField")
    int count;
  }

  static int hiddenField() {
    Recounter heir = new Recounter();
    Counter base = heir;
    base.count = 5; // @hiddenField 2
    heir.count = 5;
    return base.count; // @hiddenField 1
  }

  static int hidingField() {
    Recounter heir = new Recounter();
    Counter base = heir;
    heir.count = 5; // @hidingField 2
    base.count = 5;
    return heir.count; // @hidingField 1
  }

  static long wide(double before, long value) {
    return value; // @afterWideSlots 3
  }

  static long afterWideSlots() {
    long given = 3; // @afterWideSlots 5
    long result = wide(3, given); // @afterWideSlots 2 4
    return result; // @afterWideSlots 1
  }

  static void setShared() {
    shared = 5; // @onAnotherThread 2?
  }

  static int onAnotherThread() throws InterruptedException {
    shared = 5;
    Thread thread = new Thread(Trails::setShared);
    thread.start();
    thread.join();
    return shared; // @onAnotherThread 1
  }

  static int secondOfThree(Box box, String name) {
    return name.length() + box.inner.text.length() + box.count; // @secondOfThree 1
  }

  static Box nested() {
    Box outer = new Box();
    outer.inner = new Box();
    outer.inner.text = null; // @secondOfThree 2
    return outer;
  }

  static int pastFinally(String text) {
    try {
      return text.length(); // @pastFinally 1
    } catch (NullPointerException e) {
      throw new IllegalStateException(e);
    } finally {
      shared = 0;
    }
  }

  static int thrownOnCondition(int size) {
    int limit = size - 1; // @thrownOnCondition 3
    if (limit < 0) { // @thrownOnCondition 2
      throw new IllegalArgumentException(); // @thrownOnCondition 1
    }
    return limit;
  }

  static int afterLongLoop() {
    int last = -1;
    for (int index = 0; index < 1000; index++) {
      last = index; // @afterLongLoop 2
    }
    return last; // @afterLongLoop 1
  }

  static int element() {
    int[] numbers = new int[2];
    int slot = 1;
    numbers[slot] = 4; // @element 2
    int other = 0;
    numbers[other] = 4;
    return numbers[slot]; // @element 1
  }

  static int captured() {
    int kept = 9; // @captured 4
    IntSupplier supplier = // @captured 3?
        () -> {
          return kept; // @captured 2?
        };
    return supplier.getAsInt(); // @captured 1
  }

  static int unset(Box box) {
    return box.count;
  }

  public static void main(String[] args) throws Exception {
    decoy(true);
    sameFieldOfTwo();
    hiddenField();
    hidingField();
    afterWideSlots();
    onAnotherThread();
    afterLongLoop();
    element();
    captured();
    unset(new Box());
    try {
      secondOfThree(nested(), "name");
    } catch (NullPointerException expected) {
      System.out.println("null");
    }
    try {
      pastFinally(null); // @pastFinally 2
    } catch (IllegalStateException expected) {
      System.out.println("wrapped");
    }
    try {
      thrownOnCondition(0); // @thrownOnCondition 4
    } catch (IllegalArgumentException expected) {
      System.out.println("refused");
    }
  }
}
