package dev.calltape.probe;

import static dev.calltape.probe.Shared.CAUSE_STEP;
import static dev.calltape.probe.Shared.CONTAINER_STEP;
import static dev.calltape.probe.Shared.COPIED;
import static dev.calltape.probe.Shared.FIELD_STEP;
import static dev.calltape.probe.Shared.HAS_CONTENTS;
import static dev.calltape.probe.Shared.HAS_MORE;
import static dev.calltape.probe.Shared.HEADER_ARRAY;
import static dev.calltape.probe.Shared.HEADER_EXCEPTION;
import static dev.calltape.probe.Shared.HEADER_NOTHING;
import static dev.calltape.probe.Shared.LOAD_ELEMENTS;
import static dev.calltape.probe.Shared.LOAD_LONG_TEXT;
import static dev.calltape.probe.Shared.LOAD_PRIMITIVE;
import static dev.calltape.probe.Shared.LOAD_REFERENCE;
import static dev.calltape.probe.Shared.MAX_CAUSES;
import static dev.calltape.probe.Shared.MAX_CONTAINERS;
import static dev.calltape.probe.Shared.PLACE_CAUSE;
import static dev.calltape.probe.Shared.PLACE_END;
import static dev.calltape.probe.Shared.PLACE_FIRST;
import static dev.calltape.probe.Shared.PLACE_MESSAGE;
import static dev.calltape.probe.Shared.PLACE_MOST_OF_LONG_TEXT;
import static dev.calltape.probe.Shared.PLACE_OFFSET;
import static dev.calltape.probe.Shared.PLACE_OWN_CAUSE;
import static dev.calltape.probe.Shared.PLACE_PARTS;
import static dev.calltape.probe.Shared.PLACE_SUPPRESSED;
import static dev.calltape.probe.Shared.SLOTS_IN_WORD;
import static dev.calltape.probe.Shared.STRIDE_BYTES;
import static dev.calltape.probe.Shared.WAY_ARRAY;
import static dev.calltape.probe.Shared.WAY_BUFFER;
import static dev.calltape.probe.Shared.WAY_CLASS;
import static dev.calltape.probe.Shared.WAY_ENUM;
import static dev.calltape.probe.Shared.WAY_EXCEPTION;
import static dev.calltape.probe.Shared.WAY_FIELDS;
import static dev.calltape.probe.Shared.WAY_HOLDER;
import static dev.calltape.probe.Shared.WAY_NONE;
import static dev.calltape.probe.Shared.WAY_PARTS;
import static dev.calltape.probe.Shared.WAY_PRIMITIVES;
import static dev.calltape.probe.Shared.WAY_TEXT;

import java.lang.reflect.Array;
import java.util.Collections;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Fills a snapshot by a class's {@link Plan}. A load costs ten times less here than through JNI.
 * What is recorded of it is for the native library to say, and its {@code snapshot.rs} has the
 * layout.
 *
 * <p>The methods take and return addresses as those of {@link Loads} do. One that returns the
 * address that it was given has made no copy. A level counts the objects around this one.
 */
final class Snapshot {
  /** In place of an address: a JNI reader is to copy the object. */
  static final long ASK = -2;

  private static final int WORD = Loads.WORD;

  private Snapshot() {}

  /**
   * Copies the event's value at {@code position}, and returns its description with the outcome.
   * Without a copy, the event reads it through JNI.
   */
  @DontInline
  static long take(long recording, int position, long description, Object object, Plan plan) {
    long memory = Loads.wordAt(recording);
    if (memory == 0) {
      return description;
    }
    long at = memory + (long) position * STRIDE_BYTES;
    try {
      long end = copy(at, object, plan, 0);
      if (end == at) {
        Loads.put(at, HEADER_NOTHING);
      }
      return description | Loads.takeFlags(at) | (end < 0 ? 0 : COPIED);
    } catch (VirtualMachineError noRoom) {
      return description;
    }
  }

  /** Writes a description, and a copy if there is one. */
  @DontInline
  static long item(long at, @Nullable Object ref, int level) {
    return value(at, ref, level, false);
  }

  /** How many items are copied of a container at this level. */
  @ForceInline
  static int kept(Plan plan, int size, int level) {
    boolean isTooLarge = size > plan.most && count(level, FIELD_STEP) == plan.fieldDepth;
    return isTooLarge || count(level, CONTAINER_STEP) >= MAX_CONTAINERS
        ? 0
        : Math.min(size, plan.most);
  }

  /** Takes items from {@code first} on, round the array's end if need be. */
  @DontInline
  static long items(
      long at, long header, Object[] array, int first, int kept, int size, int level) {
    long end = at + WORD;
    for (int index = first, left = kept; left > 0; left--) {
      end = value(end, array[index], level + CONTAINER_STEP, false);
      index = index + 1 == array.length ? 0 : index + 1;
    }
    return Loads.close(at, end, header, size);
  }

  @ForceInline
  private static int count(int level, int step) {
    return level / step & 0xff;
  }

  @ForceInline
  private static long value(long at, @Nullable Object ref, int level, boolean isLongText) {
    if (!Loads.fits(at, 2 * WORD)) {
      return Loads.FULL;
    }
    if (ref == null) {
      return Loads.put(at, 0);
    }
    Plan plan = Values.plan(ref);
    long end = at + WORD;
    if (plan.way == WAY_TEXT) {
      end =
          text(
              end,
              plan.header,
              (String) ref,
              isLongText ? (int) plan.words[PLACE_MOST_OF_LONG_TEXT] : plan.most);
    } else if (plan.way != WAY_NONE) {
      end = nested(end, ref, plan, level);
    } else if (count(level, FIELD_STEP) < plan.fieldDepth) {
      // Of the plans without a way, only a library's object has a depth.
      Loads.flag(at, HAS_MORE);
    }
    Loads.put(at, Values.describe(ref, plan) | (end == at + WORD ? 0 : COPIED));
    return end;
  }

  @DontInline
  private static long nested(long at, Object object, Plan plan, int level) {
    return copy(at, object, plan, level);
  }

  /** There is room for a header. The commonest ways come first, and the others stay out of line. */
  @ForceInline
  private static long copy(long at, Object object, Plan plan, int level) {
    switch (plan.way) {
      case WAY_TEXT:
        return text(at, plan.header, (String) object, plan.most);
      case WAY_FIELDS:
        return fields(at, object, plan, level);
      case WAY_PARTS:
        return parts(at, object, plan, level);
      case WAY_ENUM:
        return text(at, plan.header, (String) Loads.reference(object, plan.start), plan.most);
      case WAY_ARRAY:
        Object[] array = (Object[]) object;
        int kept = kept(plan, array.length, level);
        return kept == 0
            ? Loads.close(at, at + WORD, plan.header, array.length)
            : items(at, plan.header, array, 0, kept, array.length, level);
      default:
        return other(at, object, plan, level);
    }
  }

  @DontInline
  private static long other(long at, Object object, Plan plan, int level) {
    long end;
    switch (plan.way) {
      case WAY_PRIMITIVES:
        int length = Array.getLength(object);
        return Loads.primitives(at, object, plan.start, 0, kept(plan, length, level), length);
      case WAY_CLASS:
        return text(at, plan.header, ((Class<?>) object).getName(), plan.most);
      case WAY_HOLDER:
        return count(level, CONTAINER_STEP) > MAX_CONTAINERS
            ? at
            : parts(at, object, plan, level + CONTAINER_STEP);
      case WAY_BUFFER:
        end = buffer(at, object, plan, level);
        break;
      case WAY_EXCEPTION:
        end = exception(at, object, plan, level);
        break;
      default:
        end = Walks.copy(at, object, plan, level);
    }
    return end == ASK
        ? Bridge.copy(Recordings.current(), at, Values.describe(object, plan), object, level)
        : end;
  }

  @DontInline
  private static long text(long at, long header, @Nullable String string, int most) {
    return string == null ? at : Loads.text(at, header, string, most, Values.stringPlan.start);
  }

  @ForceInline
  private static long fields(long at, Object object, Plan plan, int level) {
    int inField = (level & ~(0xff * CONTAINER_STEP)) + FIELD_STEP;
    return count(level, FIELD_STEP) < plan.fieldDepth ? parts(at, object, plan, inField) : at;
  }

  @DontInline
  private static long parts(long at, Object object, Plan plan, int level) {
    long[] words = plan.words;
    long end = at + WORD;
    for (int index = PLACE_PARTS, slotsAt = index; index < words.length; index++) {
      long load = words[index];
      if (!Loads.fits(end, 2 * WORD)) {
        return Loads.FULL;
      } else if (index == slotsAt) {
        end = Loads.put(end, load);
        slotsAt += 1 + SLOTS_IN_WORD;
      } else if ((byte) load == LOAD_PRIMITIVE) {
        end = Loads.put(end, Loads.number(object, load));
      } else if ((byte) load == LOAD_REFERENCE || (byte) load == LOAD_LONG_TEXT) {
        end = value(end, Loads.reference(object, load), level, (byte) load == LOAD_LONG_TEXT);
      } else {
        end = innerArray(end, Loads.reference(object, load), load, plan.most, level);
      }
    }
    return Loads.close(at, end, plan.header, 0);
  }

  /** One within a JDK value, which is no value of its own. */
  @DontInline
  private static long innerArray(long at, @Nullable Object array, long load, int most, int level) {
    if (array == null) {
      return Loads.put(at, HAS_CONTENTS);
    }
    long copy = Loads.put(at, HAS_CONTENTS | COPIED);
    int length = Array.getLength(array);
    return (byte) load == LOAD_ELEMENTS
        ? items(copy, HEADER_ARRAY, (Object[]) array, 0, Math.min(length, most), length, level)
        : Loads.primitives(copy, array, load, 0, Math.min(length, most), length);
  }

  /** A direct buffer may have been freed, so it is not read here. */
  private static long buffer(long at, Object buffer, Plan plan, int level) {
    byte[] array = (byte[]) Loads.reference(buffer, plan.start);
    long position = Loads.number(buffer, plan.words[PLACE_FIRST]);
    long remaining = Loads.number(buffer, plan.words[PLACE_END]) - position;
    long first = Loads.number(buffer, plan.words[PLACE_OFFSET]) + position;
    if (array == null || first < 0 || remaining < 0 || first + remaining > array.length) {
      return ASK;
    }
    return Loads.primitives(
        at, array, plan.start, (int) first, kept(plan, (int) remaining, level), (int) remaining);
  }

  /** One that has suppressed others is left to JNI. */
  private static long exception(long at, Object thrown, Plan plan, int level) {
    long[] words = plan.words;
    Object suppressed = Loads.reference(thrown, words[PLACE_SUPPRESSED]);
    if (count(level, CAUSE_STEP) >= MAX_CAUSES) {
      return at;
    } else if (suppressed != null && suppressed != Collections.EMPTY_LIST) {
      return ASK;
    }
    Object message =
        words[PLACE_MESSAGE] == 0 ? null : Loads.reference(thrown, words[PLACE_MESSAGE]);
    long end = value(at + WORD, message, level, true);
    long fields =
        end < 0 ? end : Bridge.copyOrigin(Recordings.current(), end, plan.description, thrown);
    if (!Loads.fits(fields, 2 * WORD)) {
      return Loads.FULL;
    }
    end = words.length == PLACE_PARTS ? fields + WORD : fields(fields + WORD, thrown, plan, level);
    Loads.put(fields, end == fields + WORD ? 0 : Values.describe(thrown, plan) | COPIED);

    Object cause =
        words[PLACE_OWN_CAUSE] == 0 ? null : Loads.reference(thrown, words[PLACE_OWN_CAUSE]);
    cause = cause != null ? cause : Loads.reference(thrown, words[PLACE_CAUSE]);
    // An exception that has no cause has itself there.
    return Loads.close(
        at, item(end, cause == thrown ? null : cause, level + CAUSE_STEP), HEADER_EXCEPTION, 0);
  }
}
