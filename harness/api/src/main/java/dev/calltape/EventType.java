package dev.calltape;

import dev.calltape.probe.Harness;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A kind of event of your own, with a name and typed fields. An event appears in the tree where it
 * happened, and in {@code calltape events}. Without the agent it is only checked, so the code can
 * stay in production.
 *
 * <pre>{@code
 * static final EventType MISS = EventType.named("cache.miss").field("key", String.class);
 * static final EventType QUERY =
 *     EventType.named("query").field("rows", int.class).threshold(Duration.ofMillis(20));
 *
 * MISS.emit(key);
 *
 * EventType.Timing timing = QUERY.begin();
 * timing.end(run(sql).size());
 * }</pre>
 *
 * <p>A type never changes: {@link #field} and {@link #threshold} return another.
 */
public final class EventType {
  private static final int MAX_FIELDS = 100;
  private static final long INSTANT = -1;

  private final String name;
  private final String[] fieldNames;
  private final Class<?>[] fieldTypes;
  private final Class<?>[] boxedTypes;
  private final long thresholdNs;

  /** The agent's number for it, or negative. */
  private volatile int id = -1;

  private EventType(String name, String[] fieldNames, Class<?>[] fieldTypes, long thresholdNs) {
    this.name = name;
    this.fieldNames = fieldNames;
    this.fieldTypes = fieldTypes;
    this.boxedTypes = MethodType.methodType(void.class, fieldTypes).wrap().parameterArray();
    this.thresholdNs = thresholdNs;
  }

  public static EventType named(String name) {
    require(!name.trim().isEmpty(), "an event needs a name");
    return new EventType(name, new String[0], new Class<?>[0], 0);
  }

  /**
   * Adds a field of any type. Its values are recorded as arguments are, and so is a secret's name
   * redacted.
   */
  public EventType field(String fieldName, Class<?> type) {
    require(!fieldName.trim().isEmpty() && type != void.class, "a field needs a name and a type");
    require(
        !Arrays.asList(fieldNames).contains(fieldName),
        name + " has the field " + fieldName + " already");
    require(fieldNames.length < MAX_FIELDS, "an event has " + MAX_FIELDS + " fields at most");
    return new EventType(
        name, append(fieldNames, fieldName), append(fieldTypes, type), thresholdNs);
  }

  /** An event that is {@linkplain #begin timed} and lasts less than this is left out. */
  public EventType threshold(Duration least) {
    require(!least.isNegative(), "the threshold " + least + " is negative");
    return new EventType(name, fieldNames, fieldTypes, least.toNanos());
  }

  /**
   * Records an event that takes no time, with a value for each field. A narrower number will do for
   * a wider one.
   *
   * @throws IllegalArgumentException if the values do not fit the fields
   */
  public void emit(@Nullable Object... values) {
    record(INSTANT, checked(values));
  }

  /** Starts to time an event. One that is never ended leaves nothing. */
  public Timing begin() {
    return new Timing();
  }

  /** An event that is being timed. */
  public final class Timing {
    private final long startNs = System.nanoTime();
    private boolean hasEnded;

    private Timing() {}

    /**
     * Records the event on this thread, unless it was quicker than the threshold. A second call
     * does nothing.
     *
     * @throws IllegalArgumentException if the values do not fit the fields
     */
    public void end(@Nullable Object... values) {
      long durationNs = System.nanoTime() - startNs;
      @Nullable Object[] checked = checked(values);
      if (!hasEnded && durationNs >= thresholdNs) {
        record(durationNs, checked);
      }
      hasEnded = true;
    }
  }

  /**
   * Emits an event at once and then once a period, on a daemon thread that all types share. {@code
   * values} is asked only while the agent is there. If it throws, the events end and the exception
   * goes to that thread's uncaught exception handler.
   */
  public Subscription every(Duration period, Supplier<@Nullable Object[]> values) {
    require(period.toMillis() >= 1, "the period must be at least 1 ms, not " + period);
    return Background.every(
        period,
        () -> {
          if (Agent.seemsLoaded() && Harness.tape() != null) {
            emit(values.get());
          }
        });
  }

  private void record(long durationNs, @Nullable Object[] values) {
    if (Agent.seemsLoaded()) {
      int known = id;
      if (known < 0) {
        known = Harness.eventType(name, fieldNames);
        id = known;
      }
      Harness.event(known, durationNs, values);
    }
  }

  /** Java passes {@code emit(null)} and {@code emit(strings)} as the array of values itself. */
  private @Nullable Object[] checked(@Nullable Object @Nullable [] given) {
    boolean isOneValue =
        given == null
            || (fieldTypes.length == 1
                && fieldTypes[0].isArray()
                && given.getClass() != Object[].class);
    @Nullable Object[] values =
        given == null || isOneValue
            ? new Object[] {given}
            : Arrays.copyOf(given, given.length, Object[].class);
    if (values.length != fieldNames.length) {
      throw new IllegalArgumentException(
          name
              + " has the fields "
              + Arrays.toString(fieldNames)
              + ", but got "
              + values.length
              + " values");
    }
    for (int i = 0; i < values.length; i++) {
      Object value = widened(values[i], boxedTypes[i]);
      if (value == null ? fieldTypes[i].isPrimitive() : !boxedTypes[i].isInstance(value)) {
        throw new IllegalArgumentException(
            name
                + "'s field "
                + fieldNames[i]
                + " takes "
                + fieldTypes[i].getTypeName()
                + ", not "
                + (value == null ? null : value.getClass().getTypeName()));
      }
      values[i] = value;
    }
    return values;
  }

  private static @Nullable Object widened(@Nullable Object value, Class<?> type) {
    boolean fitsInt = value instanceof Integer || value instanceof Short || value instanceof Byte;
    if (value == null || type.isInstance(value)) {
      return value;
    } else if (type == Integer.class && fitsInt) {
      return ((Number) value).intValue();
    } else if (type == Long.class && fitsInt) {
      return ((Number) value).longValue();
    } else if (type == Double.class
        && (fitsInt || value instanceof Long || value instanceof Float)) {
      return ((Number) value).doubleValue();
    }
    return value;
  }

  private static <T> T[] append(T[] items, T item) {
    T[] longer = Arrays.copyOf(items, items.length + 1);
    longer[items.length] = item;
    return longer;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  @Override
  public String toString() {
    return name + Arrays.toString(fieldNames);
  }
}
