package programs.jarred;

import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A library's objects that keep keys apart from their values. They are packed in a jar. */
public final class Columns {
  private Columns() {}

  public static final class ListedMap extends AbstractMap<String, String> {
    private final List<String> labels;
    private final List<String> contents;

    public ListedMap(String key, String value) {
      labels = List.of(key);
      contents = List.of(value);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
      return Set.of(Map.entry(labels.get(0), contents.get(0)));
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  public record RequestHeaders(String origin, String[] left, String[] right) {}

  public record Row(String table, Map<String, Integer> columnIndexes, List<String> cells) {}

  public record Form(String action, List<String> fieldNames, List<String> inputs) {}

  public record Route(List<String> stops, List<String> notes) {}
}
