package programs.values;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Vector;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Passes each of many values to a root, whose values are always read through JNI, and on to a call
 * whose values the probe copies.
 */
public final class Copied {
  static final class Box {
    boolean flag = true;
    byte tiny = -3;
    char letter = '\uffee';
    short small = -300;
    float ratio = -1.5f;
    long large = Long.MIN_VALUE;
    double precise = 0.1;
    Object password;
    Object sql;
    Object content;
  }

  @SuppressWarnings("TypeName")
  static final class Not$$Lambda$1 {}

  private static final Random RANDOM = new Random(6);

  public static void main(String[] args) {
    for (int count = 0; count < 600; count++) {
      putLive(pick("colour", "Pass-Word", "\u20ac token", "{token}", text(), 7), value(4));
    }
  }

  static Object putLive(Object key, Object value) {
    return putCopied(key, value);
  }

  static Object putCopied(Object key, Object value) {
    return value;
  }

  private static Object value(int depth) {
    if (depth == 0 || RANDOM.nextInt(3) == 0) {
      return leaf();
    }
    if (RANDOM.nextInt(3) == 0) {
      Box box = new Box();
      box.password = leaf();
      box.sql = text();
      box.content = RANDOM.nextInt(10) == 0 ? box : value(depth - 1);
      return box;
    }
    Object[] items = new Object[pick(0, 1, 2, 2, 10, 11)];
    for (int index = 0; index < items.length; index++) {
      items[index] = RANDOM.nextInt(30) == 0 ? items : value(depth - 1);
    }
    List<Object> list = Arrays.asList(items);
    return pick(
        items, list, new ArrayList<>(list), new Vector<>(list), new CopyOnWriteArrayList<>(items));
  }

  private static Object leaf() {
    Supplier<Object> lambda = Object::new;
    Class<?> type = pick(int.class, Box.class, Box[].class, Not$$Lambda$1.class, lambda.getClass());
    // A class has its name in a field only from now on.
    String name = type.getName();
    int length = pick(0, 3, 10, 11, 200, 201);
    return pick(
        null,
        name,
        text(),
        text(),
        type,
        pick(TimeUnit.values()),
        pick(true, (byte) -1, (short) -2, '\uffff', -4, RANDOM.nextLong(), -0.5f, Double.NaN),
        text().toCharArray(),
        Arrays.copyOf(new byte[] {-1, 2}, length),
        Arrays.copyOf(new boolean[] {true, false}, length),
        Arrays.copyOf(new short[] {-1, 2}, length),
        Arrays.copyOf(new int[] {-1, 2}, length),
        Arrays.copyOf(new float[] {-1, 2.5f}, length),
        Arrays.copyOf(new long[] {-1, Long.MAX_VALUE}, length),
        Arrays.copyOf(new double[] {-1, 0.1}, length),
        pick(new Object(), LocalDate.of(2020, 2, 29), Collections.singletonMap("token", "t")));
  }

  private static String text() {
    char[] units = new char[pick(0, 1, 8, 9, 127, 128, 200, 201, 5000)];
    Arrays.fill(units, pick('a', 'a', '\0', '\u00e9', '\u20ac', '\ud800'));
    return new String(units);
  }

  @SafeVarargs
  private static <T> T pick(T... choices) {
    return choices[RANDOM.nextInt(choices.length)];
  }
}
