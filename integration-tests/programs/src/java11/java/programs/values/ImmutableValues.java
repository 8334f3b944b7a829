package programs.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import programs.Expect;

/**
 * {@code List.of} and its friends. A set's and a map's order changes from run to run, so these have
 * one item or one value.
 */
public final class ImmutableValues {
  public static void main(String[] args) {
    Expect.showsAsPrinted(
        List.of(),
        List.of(1),
        List.of(1, 2),
        List.of(1, 2, 3),
        List.of(1, 2, 3).subList(1, 3),
        List.copyOf(new ArrayList<>(List.of(4))));
    Expect.showsAsPrinted(
        Set.of(),
        Set.of(1),
        Map.of(),
        Map.of(1, 2),
        Map.of(1, 2).keySet(),
        Map.of(1, 0, 2, 0, 3, 0).values());
    Expect.shows(Set.of(new Object(), new Object(), new Object()), "[Object, Object, Object]");
    Expect.shows(Map.of(new Object(), 1, new Object(), 1), "{Object=1, Object=1}");
    Expect.shows(Map.entry(1, "one"), "(1, \"one\")");
  }
}
