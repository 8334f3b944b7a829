package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The part of a tree that leads to some calls, for the message of a failed assertion. */
final class Excerpt {
  private static final int NEAREST_ANCESTORS = 8;
  private static final int MAX_ROW = 200;

  private Excerpt() {}

  /** It begins at {@code top}, or at the roots if that is null. */
  static String of(Tape tape, @Nullable String top, List<Call> calls) {
    Set<String> marked = calls.stream().map(Call::getId).collect(Collectors.toSet());
    Set<String> rows = new LinkedHashSet<>();
    for (Call call : calls) {
      List<Call> path = new ArrayList<>();
      for (Object json :
          Command.parse(Command.text(tape, "show", call.getId(), "--json")).getArray("ancestors")) {
        Call ancestor = new Call(tape, (JsonObject) json);
        path.subList(0, ancestor.getId().equals(top) ? path.size() : 0).clear();
        path.add(ancestor);
      }
      path.add(call);
      int first = Math.max(0, path.size() - 1 - NEAREST_ANCESTORS);
      for (int level = first; level < path.size(); level++) {
        String row = path.get(level).toString();
        String indent = String.join("", Collections.nCopies(level - first, "  "));
        rows.add(
            (marked.contains(path.get(level).getId()) ? "> " : "  ")
                + indent
                + (row.length() > MAX_ROW ? row.substring(0, MAX_ROW) + "…" : row)
                + "\n");
      }
    }
    return String.join("", rows);
  }
}
