package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Comparator;

/** When the command's rows happened: a call or statement when it began. */
final class Moments {
  /** Within a recording, the count of events decides where the clock cannot. */
  static final Comparator<JsonObject> ORDER =
      Comparator.comparing(
          row -> row.getObject("moment"),
          Comparator.<JsonObject>comparingLong(moment -> moment.getLong("ns"))
              .thenComparingLong(moment -> moment.getLong("recording"))
              .thenComparingLong(moment -> moment.getLong("events")));

  private Moments() {}

  /** A late call began before its moment, but after the event before that in its recording. */
  static boolean follows(JsonObject row, JsonObject before) {
    boolean isInOneRecording =
        row.getObject("moment").getLong("recording")
            == before.getObject("moment").getLong("recording");
    return ORDER.compare(before, row) < 0 && (isInOneRecording || !row.getBoolean("late"));
  }
}
