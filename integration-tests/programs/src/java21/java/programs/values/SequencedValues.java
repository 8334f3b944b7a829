package programs.values;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import programs.Expect;

/** The reversed views that came with JDK 21. */
public final class SequencedValues {
  public static void main(String[] args) {
    List<Integer> items = List.of(1, 2, 3);
    LinkedHashMap<Integer, Integer> map = new LinkedHashMap<>();
    items.forEach(item -> map.put(item, -item));
    Expect.showsAsPrinted(
        items.reversed(),
        new ArrayList<>(items).reversed(),
        map.reversed(),
        map.sequencedKeySet().reversed(),
        map.sequencedValues().reversed(),
        Stream.of(1, null).toList());
  }
}
