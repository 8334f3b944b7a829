package programs;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Passes a value to {@link #see}, and prints afterwards what the program itself makes of it. The
 * harness compares the two. It leaves out identities, and the types before brackets.
 */
public final class Compared {
  private static final int ITEMS = 10;

  private Compared() {}

  public static void see(Object value) {}

  public static void printed(Object... values) {
    for (Object value : values) {
      see(value);
      expect(value.toString());
    }
  }

  public static void iterated(Object... collections) {
    for (Object collection : collections) {
      see(collection);
      expect(text(collection));
    }
  }

  /** For the value that was seen last. A star stands for any text. */
  public static void expect(String text) {
    System.out.println(text);
  }

  public static String text(Object value) {
    List<String> items = new ArrayList<>();
    if (value instanceof Map) {
      ((Map<?, ?>) value).forEach((key, item) -> items.add(text(key) + "=" + text(item)));
      return "{" + cut(items, "entries") + "}";
    } else if (value instanceof Iterable) {
      ((Iterable<?>) value).forEach(item -> items.add(text(item)));
      return "[" + cut(items, "items") + "]";
    }
    return value instanceof String ? '"' + (String) value + '"' : String.valueOf(value);
  }

  private static String cut(List<String> items, String noun) {
    String shown = String.join(", ", items.subList(0, Math.min(items.size(), ITEMS)));
    return items.size() <= ITEMS ? shown : shown + ", * " + items.size() + " " + noun;
  }
}
