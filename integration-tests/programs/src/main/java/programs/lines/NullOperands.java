package programs.lines;

import java.util.Map;

/** Prints the messages for nulls that lie beneath operands which a probe copies. */
public final class NullOperands {
  private long[][] rows = new long[1][];
  private Map<String, String> names;

  public static void main(String[] args) {
    for (int kind = 0; kind < 9; kind++) {
      try {
        new NullOperands().fail(kind, null, null, null);
      } catch (NullPointerException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  void fail(int kind, int[] numbers, String[] texts, Map<String, String> map) {
    String key = "colour";
    if (kind == 0) {
      numbers[kind] = 1;
    } else if (kind == 1) {
      texts[0] = key;
    } else if (kind == 2) {
      rows[kind - 2][1] = 2L;
    } else if (kind == 3) {
      numbers[0]++;
    } else if (kind == 4) {
      System.out.println(map.get(key));
    } else if (kind == 5) {
      map.put(key, "blue");
    } else if (kind == 6) {
      System.out.println(names.getOrDefault(key, "red"));
    } else if (kind == 7) {
      System.out.println(System.getProperties().getProperty(key).length());
    } else {
      System.out.println(System.getProperty(key).length());
    }
  }
}
