package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What came closest to a question that has found too little. */
final class NearMiss {
  private NearMiss() {}

  /** One that fails a single narrowing, or else the one with the most similar name or text. */
  static String of(Question question, long found, Function<JsonObject, String> describe) {
    Set<JsonObject> moments =
        question.first(found).stream().map(NearMiss::moment).collect(Collectors.toSet());
    List<Narrowing> narrowings = new ArrayList<>(question.narrowings);
    narrowings.removeIf(narrowing -> narrowing.phrase.isEmpty());
    narrowings.sort(Comparator.comparing(narrowing -> narrowing.wanted != null));
    for (Narrowing narrowing : narrowings) {
      Question wider = question.without(narrowing);
      // Without its only narrowing, anything at all would be a near miss.
      if (narrowing.wanted == null && narrowings.size() == 1) {
        continue;
      }
      try (Stream<JsonObject> rows =
          narrowing.wanted == null ? wider.rows() : wider.rows("--nearest=" + narrowing.wanted)) {
        Optional<JsonObject> miss = rows.filter(row -> !moments.contains(moment(row))).findFirst();
        if (miss.isPresent()) {
          return "Near miss, but for \""
              + narrowing.phrase
              + "\": "
              + describe.apply(miss.get())
              + "\n";
        }
      }
    }
    return "";
  }

  private static JsonObject moment(JsonObject row) {
    return row.getObject("moment");
  }
}
