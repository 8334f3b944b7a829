package programs.values;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import programs.Compared;

/** {@code Set.of} and {@code Map.of} iterate in an order that each JVM draws anew. */
public final class SaltedOrder {
  public static void main(String[] args) {
    Map<Integer, String> entries = new HashMap<>();
    for (int size = 0; size < 30; entries.put(37 * size++, "v" + size)) {
      Map<Integer, String> map = Map.copyOf(entries);
      Compared.iterated(Set.copyOf(entries.keySet()), map, map.keySet(), map.values());
    }
  }
}
