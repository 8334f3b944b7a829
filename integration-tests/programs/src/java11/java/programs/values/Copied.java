package programs.values;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * Passes many values of the kinds that the probe copies by itself, and many of any kind and size.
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
    int a, b, c, d, e, f, g, h = 8, i;
    Object password;
    Object sql;
    Object content;
  }

  @SuppressWarnings("TypeName")
  static final class Not$$Lambda$1 {}

  static final class Refused extends IOException {
    final int status = 403;

    Refused(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private static final Random RANDOM = new Random(6);

  private static boolean isCommon;
  private static int texts;

  public static void main(String[] args) throws Exception {
    for (int count = 0; count < 600; count++) {
      isCommon = true;
      putCommon(key(), count % 2 == 0 ? leaf() : container(pick(0, 1, 2, 10, 11), 0));
      isCommon = false;
      putAny(key(), value(4));
    }
  }

  static Object putCommon(Object key, Object value) {
    return value;
  }

  static Object putAny(Object key, Object value) {
    return value;
  }

  private static Object key() {
    return pick("colour", "size", "Pass-Word", "\u20ac token", "{token}", text(), 7);
  }

  private static Object value(int depth) throws Exception {
    return depth == 0 || RANDOM.nextInt(3) == 0
        ? leaf()
        : container(pick(0, 1, 2, 2, 2, 11), depth - 1);
  }

  private static Object container(int size, int depth) throws Exception {
    if (RANDOM.nextInt(5) == 0) {
      Box box = new Box();
      box.password = leaf();
      box.sql = text();
      box.content = RANDOM.nextInt(10) == 0 ? box : value(depth);
      return pick(
          box, box, box, Optional.of(box), new AtomicReference<>(box), Map.entry(key(), box));
    }
    Object[] items = new Object[size];
    Map<String, Object> map = new LinkedHashMap<>();
    for (int index = 0; index < size; index++) {
      Object item =
          !isCommon && size <= 2 && RANDOM.nextInt(30) == 0 ? items : value(size > 2 ? 0 : depth);
      items[index] = item == null ? "" : item;
      map.put(pick("key", "name", "token") + RANDOM.nextInt(99), items[index]);
    }
    return RANDOM.nextBoolean() ? list(items) : map(map);
  }

  private static Object list(Object[] items) {
    List<Object> list = Arrays.asList(items);
    ArrayDeque<Object> wrapped = new ArrayDeque<>(list);
    for (int turn = 0; turn < 3 && items.length > 0; turn++) {
      wrapped.addFirst(wrapped.removeLast());
    }
    return pick(
        items,
        list,
        wrapped,
        new ArrayList<>(list),
        new LinkedList<>(list),
        new Vector<>(list),
        new CopyOnWriteArrayList<>(items),
        List.of(items),
        Collections.unmodifiableList(list),
        items.length == 0 ? Collections.emptyList() : Collections.singletonList(items[0]),
        isCommon
            ? list
            : pick(new ConcurrentLinkedQueue<>(list), list.subList(0, items.length / 2)));
  }

  private static Object map(Map<String, Object> entries) {
    Map<String, Object> map =
        pick(
            entries,
            new HashMap<>(entries),
            new Hashtable<>(entries),
            new TreeMap<>(entries),
            new ConcurrentHashMap<>(entries),
            Collections.synchronizedMap(entries));
    Set<String> keys = entries.keySet();
    return pick(
        map, map, map, map.keySet(), map.values(), new HashSet<>(keys), new TreeSet<>(keys));
  }

  private static Object leaf() throws Exception {
    Supplier<Object> lambda = Object::new;
    int length = pick(0, 3, 10, 11, 200, 201);
    switch (RANDOM.nextInt(isCommon ? 6 : 7)) {
      case 0:
        return pick(null, text(), text(), new Object(), pick(TimeUnit.values()));
      case 1:
        return pick(
            true,
            (byte) -1,
            (short) -2,
            '\uffff',
            -4,
            RANDOM.nextLong(),
            -0.5f,
            Double.NaN,
            int.class,
            Box[].class,
            Not$$Lambda$1.class,
            lambda.getClass());
      case 2:
        return pick(
            text().toCharArray(),
            Arrays.copyOf(new byte[] {-1, 2}, length),
            Arrays.copyOf(new boolean[] {true, false}, length),
            Arrays.copyOf(new short[] {-1, 2}, length),
            Arrays.copyOf(new int[] {-1, 2}, length),
            Arrays.copyOf(new float[] {-1, 2.5f}, length),
            Arrays.copyOf(new long[] {-1, Long.MAX_VALUE}, length),
            Arrays.copyOf(new double[] {-1, 0.1}, length),
            ByteBuffer.wrap(
                    String.format("%010d", texts++).repeat(30).getBytes(StandardCharsets.UTF_8),
                    3,
                    length)
                .slice()
                .position(length / 3));
      case 3:
        Instant moment = Instant.ofEpochMilli(RANDOM.nextLong() >> 22);
        return pick(
            moment,
            moment.atZone(ZoneId.of("Asia/Tokyo")),
            LocalDate.of(2020, 2, 29),
            Duration.ofMillis(-1500));
      case 4:
        return pick(
            new BigDecimal(new BigInteger(pick(5, 100, 3000), RANDOM), 2),
            new UUID(1, -2),
            URI.create("http://ada:pw@host/a/").resolve("b?c#d"),
            new File("a/b"),
            Path.of("a", "b"),
            new StringBuilder(text()),
            new AtomicBoolean(true),
            pick(Optional.empty(), OptionalInt.empty(), OptionalInt.of(0)),
            pick(
                String.class.getMethod("indexOf", String.class, int.class),
                Box.class.getDeclaredField("flag")));
      case 5:
        Exception cause = new IllegalStateException(text());
        return pick(cause, new Refused("no", cause), new InvocationTargetException(cause));
      default:
        Exception suppressing = new NullPointerException();
        suppressing.addSuppressed(new Refused(null, suppressing));
        return pick(suppressing, EnumSet.of(TimeUnit.DAYS), ByteBuffer.allocateDirect(length));
    }
  }

  private static String text() {
    char[] units = new char[pick(0, 1, 8, 9, 127, 128, 200, 201, isCommon ? 30 : 9000)];
    Arrays.fill(units, pick('a', 'a', '\0', '\u00e9', '\u20ac', '\ud800'));
    // No two are alike, or one that was hidden as a secret would hide the others.
    String serial = Integer.toString(texts++, 36);
    serial.getChars(0, Math.min(serial.length(), units.length), units, 0);
    return new String(units);
  }

  @SafeVarargs
  private static <T> T pick(T... choices) {
    return choices[RANDOM.nextInt(choices.length)];
  }
}
