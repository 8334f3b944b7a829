package dev.calltape.probe;

import static dev.calltape.probe.Shared.PLACE_DESCRIPTION;
import static dev.calltape.probe.Shared.PLACE_FIELD_DEPTH;
import static dev.calltape.probe.Shared.PLACE_HEADER;
import static dev.calltape.probe.Shared.PLACE_MOST;
import static dev.calltape.probe.Shared.PLACE_START;
import static dev.calltape.probe.Shared.PLACE_WAY;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** What the native library has said of a class, which this does not keep alive. */
final class Plan extends WeakReference<Class<?>> {
  /** As its {@code loads.rs} lays them out. The other fields have those that most objects need. */
  final long[] words;

  /** It comes to take identities when the class is mocked. */
  long description;

  final int way;
  final long header;
  final int most;
  final int fieldDepth;
  final long start;

  /** A description alone makes a plan without loads. */
  Plan(@Nullable Class<?> type, long... words) {
    super(type);
    this.words = words;
    description = words[PLACE_DESCRIPTION];
    way = (int) wordOrZero(words, PLACE_WAY);
    header = wordOrZero(words, PLACE_HEADER);
    most = (int) wordOrZero(words, PLACE_MOST);
    fieldDepth = (int) wordOrZero(words, PLACE_FIELD_DEPTH);
    start = wordOrZero(words, PLACE_START);
  }

  private static long wordOrZero(long[] words, int place) {
    return place < words.length ? words[place] : 0;
  }
}
