package dev.calltape.jfr;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** Turns JFR's events into what a {@link Sink} takes. */
final class Activities {
  private static final String SAMPLED_THREAD = "sampledThread";
  private static final List<String> NOT_FIELDS =
      Arrays.asList("startTime", "duration", "eventThread", "stackTrace", SAMPLED_THREAD);
  private static final int MAX_TEXT = 2000;
  private static final int MAX_FRAMES = 256;
  private static final long NS_PER_SECOND = 1_000_000_000;

  private Activities() {}

  static void pass(RecordedEvent event, Sink sink) {
    String name = event.getEventType().getName();
    if (!Selection.has(name)) {
      return;
    }
    RecordedThread thread =
        name.equals("jdk.ExecutionSample") ? event.getThread(SAMPLED_THREAD) : event.getThread();
    String threadName = thread == null ? "" : nameOf(thread);
    boolean isOurs = threadName.startsWith("calltape-") || threadName.startsWith("JFR ");
    // Periodic events, which have no stack, come on those threads too.
    if (isOurs && name.startsWith("jdk.") && event.getStackTrace() != null) {
      return;
    }
    Fields fields = new Fields(event);
    List<RecordedFrame> frames = framesOf(event.getStackTrace());
    String[] places = new String[2 * frames.size()];
    int[] lines = new int[frames.size()];
    for (int i = 0; i < lines.length; i++) {
      places[2 * i] = frames.get(i).getMethod().getType().getName();
      places[2 * i + 1] = frames.get(i).getMethod().getName();
      if (places[2 * i].equals(Jfr.class.getName()) && name.startsWith("jdk.")) {
        // A thread that waits for a flush.
        return;
      }
      lines[i] = Math.max(frames.get(i).getLineNumber(), 0);
    }
    Instant start = event.getStartTime();
    sink.activity(
        name,
        start.getEpochSecond() * NS_PER_SECOND + start.getNano(),
        Math.max(event.getDuration().toNanos(), 0),
        thread == null || isOurs ? 0 : Math.max(thread.getJavaThreadId(), 0),
        isOurs ? "" : threadName,
        fields.names,
        fields.kinds,
        fields.numbers,
        fields.texts,
        places,
        lines);
  }

  private static String nameOf(RecordedThread thread) {
    String name = thread.getJavaName() == null ? thread.getOSName() : thread.getJavaName();
    return name == null ? "" : name;
  }

  /** JFR has frames without a method where a class was unloaded or redefined. */
  private static List<RecordedFrame> framesOf(@Nullable RecordedStackTrace stack) {
    List<RecordedFrame> frames = new ArrayList<>();
    if (stack != null) {
      for (RecordedFrame frame : stack.getFrames()) {
        if (frames.size() < MAX_FRAMES
            && frame.getMethod() != null
            && frame.getMethod().getType() != null) {
          frames.add(frame);
        }
      }
    }
    return frames;
  }

  private static final class Fields {
    final String[] names;
    final byte[] kinds;
    final long[] numbers;
    final @Nullable String[] texts;

    Fields(RecordedEvent event) {
      List<ValueDescriptor> fields = new ArrayList<>(event.getFields());
      fields.removeIf(field -> NOT_FIELDS.contains(field.getName()));
      names = new String[fields.size()];
      kinds = new byte[names.length];
      numbers = new long[names.length];
      texts = new String[names.length];
      for (int i = 0; i < names.length; i++) {
        names[i] = fields.get(i).getName();
        read(i, event, fields.get(i));
      }
    }

    private void read(int index, RecordedEvent event, ValueDescriptor field) {
      Object value = event.getValue(field.getName());
      if (value instanceof Float || value instanceof Double) {
        // Through its text, so that 0.1f stays 0.1.
        setNumber(
            index, Shared.REAL, Double.doubleToLongBits(Double.parseDouble(value.toString())));
      } else if (value instanceof Number) {
        // The least long is how JFR says that it has no value.
        if (((Number) value).longValue() != Long.MIN_VALUE) {
          readWhole(index, event, field);
        }
      } else if (value instanceof Boolean) {
        setNumber(index, Shared.FLAG, (Boolean) value ? 1 : 0);
      } else if (value instanceof RecordedClass) {
        setText(index, ((RecordedClass) value).getName());
      } else if (value instanceof RecordedThread) {
        setText(index, nameOf((RecordedThread) value));
      } else if (value instanceof String || value instanceof Character) {
        setText(index, value.toString());
      }
    }

    private void readWhole(int index, RecordedEvent event, ValueDescriptor field) {
      String name = field.getName();
      DataAmount amount = field.getAnnotation(DataAmount.class);
      if (field.getAnnotation(Timespan.class) != null) {
        Duration time = event.getDuration(name);
        boolean fits = time.abs().compareTo(Duration.ofNanos(Long.MAX_VALUE)) < 0;
        setNumber(index, Shared.NANOSECONDS, fits ? time.toNanos() : Long.MAX_VALUE);
      } else if (field.getAnnotation(Timestamp.class) != null) {
        setText(index, event.getInstant(name).toString());
      } else {
        boolean isBytes = amount != null && amount.value().equals(DataAmount.BYTES);
        setNumber(index, isBytes ? Shared.BYTES : Shared.INTEGER, event.getLong(name));
      }
    }

    private void setNumber(int index, byte kind, long number) {
      kinds[index] = kind;
      numbers[index] = number;
    }

    private void setText(int index, String text) {
      kinds[index] = Shared.TEXT;
      texts[index] = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "…" : text;
    }
  }
}
