package dev.calltape.probe;

import static dev.calltape.probe.Shared.CONTAINER_STEP;
import static dev.calltape.probe.Shared.HAS_MORE;
import static dev.calltape.probe.Shared.HEADER_ENTRIES;
import static dev.calltape.probe.Shared.HEADER_ITEMS;
import static dev.calltape.probe.Shared.MAX_WRAPPERS;
import static dev.calltape.probe.Shared.PLACE_CELLS;
import static dev.calltape.probe.Shared.PLACE_CHOICE;
import static dev.calltape.probe.Shared.PLACE_END;
import static dev.calltape.probe.Shared.PLACE_FIRST;
import static dev.calltape.probe.Shared.PLACE_HASH;
import static dev.calltape.probe.Shared.PLACE_KEY;
import static dev.calltape.probe.Shared.PLACE_LEFT;
import static dev.calltape.probe.Shared.PLACE_LOADED;
import static dev.calltape.probe.Shared.PLACE_NEXT;
import static dev.calltape.probe.Shared.PLACE_PARENT;
import static dev.calltape.probe.Shared.PLACE_REVERSED;
import static dev.calltape.probe.Shared.PLACE_SALT;
import static dev.calltape.probe.Shared.PLACE_SIZE;
import static dev.calltape.probe.Shared.PLACE_STEPS;
import static dev.calltape.probe.Shared.PLACE_VALUE;
import static dev.calltape.probe.Shared.VIEW_KEYS;
import static dev.calltape.probe.Shared.VIEW_VALUES;
import static dev.calltape.probe.Shared.VIEW_WHOLE;
import static dev.calltape.probe.Shared.WAY_ASK;
import static dev.calltape.probe.Shared.WAY_CHAINS;
import static dev.calltape.probe.Shared.WAY_INLINE;
import static dev.calltape.probe.Shared.WAY_IN_ARRAY;
import static dev.calltape.probe.Shared.WAY_LINKS;
import static dev.calltape.probe.Shared.WAY_ONE_OR_TWO;
import static dev.calltape.probe.Shared.WAY_OPEN_TABLE;
import static dev.calltape.probe.Shared.WAY_THROUGH;
import static dev.calltape.probe.Shared.WAY_TREE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Snapshot} that copies collections and maps. Another thread may be changing
 * one: each loop is bounded, and where the fields do not fit together, JNI makes of it what it can.
 */
final class Walks {
  private static final int WORD = Loads.WORD;

  private Walks() {}

  @DontInline
  static long copy(long at, Object outermost, Plan outermostPlan, int level) {
    Object collection = outermost;
    Plan plan = outermostPlan;
    int view = VIEW_WHOLE;
    for (int wrappers = 0; plan.way == WAY_THROUGH; wrappers++) {
      Object inner = Loads.reference(collection, plan.start);
      if (inner == null
          || wrappers == MAX_WRAPPERS
          || numberOr(0, collection, plan, PLACE_REVERSED) != 0
          || numberOr(1, collection, plan, PLACE_LOADED) == 0) {
        return Snapshot.ASK;
      }
      view = view == VIEW_WHOLE ? (int) plan.words[PLACE_CHOICE] : view;
      collection = inner;
      plan = Values.plan(inner);
    }
    // A list's items are keys without values.
    view = plan.header == HEADER_ITEMS ? VIEW_KEYS : view;
    switch (plan.way) {
      case WAY_IN_ARRAY:
        return inArray(at, collection, plan, level);
      case WAY_INLINE:
      case WAY_ONE_OR_TWO:
        return inline(at, collection, plan, view, level);
      case WAY_OPEN_TABLE:
      case WAY_CHAINS:
      case WAY_LINKS:
      case WAY_TREE:
        return counted(at, collection, plan, view, level);
      case WAY_ASK:
        return Snapshot.ASK;
      default:
        return (plan.description & HAS_MORE) == 0 ? at : Snapshot.ASK;
    }
  }

  @ForceInline
  private static long numberOr(long otherwise, Object object, Plan plan, int place) {
    return plan.words[place] == 0 ? otherwise : Loads.number(object, plan.words[place]);
  }

  @ForceInline
  private static @Nullable Object referenceIfAny(Object object, Plan plan, int place) {
    return plan.words[place] == 0 ? null : Loads.reference(object, plan.words[place]);
  }

  @ForceInline
  private static long close(long at, long end, int view, int size) {
    return end == Snapshot.ASK
        ? end
        : Loads.close(at, end, view == VIEW_WHOLE ? HEADER_ENTRIES : HEADER_ITEMS, size);
  }

  @ForceInline
  private static long entry(
      long at, @Nullable Object key, @Nullable Object value, int view, int level) {
    long end = view == VIEW_VALUES ? at : Snapshot.item(at, key, level + CONTAINER_STEP);
    return view == VIEW_KEYS ? end : Snapshot.item(end, value, level + CONTAINER_STEP);
  }

  /** Of a node, or of a collection that has its one entry in its own fields. */
  @DontInline
  private static long entryOf(long at, Object node, Plan plan, int view, int level) {
    return entry(
        at,
        referenceIfAny(node, plan, PLACE_KEY),
        referenceIfAny(node, plan, PLACE_VALUE),
        view,
        level);
  }

  private static long inArray(long at, Object list, Plan plan, int level) {
    Object[] array = (Object[]) Loads.reference(list, plan.start);
    if (array == null) {
      return Snapshot.ASK;
    }
    int first = (int) numberOr(0, list, plan, PLACE_FIRST);
    int size = (int) numberOr(array.length, list, plan, PLACE_SIZE);
    if (plan.words[PLACE_END] != 0) {
      size = (int) Loads.number(list, plan.words[PLACE_END]) - first;
      size += size < 0 ? array.length : 0;
    }
    if (size < 0 || size > array.length || first < 0 || (size > 0 && first >= array.length)) {
      return Snapshot.ASK;
    }
    return Snapshot.items(
        at, HEADER_ITEMS, array, first, Snapshot.kept(plan, size, level), size, level);
  }

  private static long inline(long at, Object collection, Plan plan, int view, int level) {
    Object second =
        plan.way == WAY_ONE_OR_TWO ? referenceIfAny(collection, plan, PLACE_VALUE) : null;
    int size = plan.words[PLACE_KEY] == 0 ? 0 : second == null || second == Loads.noItem ? 1 : 2;
    int kept = Snapshot.kept(plan, size, level);
    boolean isBackwards = size == 2 && plan.words[PLACE_CHOICE] != 0;
    long end = at + WORD;
    for (int index = 0; index < kept; index++) {
      end =
          (index == 0) == isBackwards
              ? Snapshot.item(end, second, level + CONTAINER_STEP)
              : entryOf(end, collection, plan, view, level);
    }
    return close(at, end, view, size);
  }

  private static long counted(long at, Object collection, Plan plan, int view, int level) {
    long size = Loads.number(collection, plan.words[PLACE_SIZE]);
    if (size < 0
        || size > Integer.MAX_VALUE
        || referenceIfAny(collection, plan, PLACE_CELLS) != null) {
      return Snapshot.ASK;
    }
    Object start = Loads.reference(collection, plan.start);
    int kept = Snapshot.kept(plan, (int) size, level);
    long end = at + WORD;
    if (start == null || kept == 0) {
      return close(at, end, view, (int) size);
    } else if (plan.way == WAY_CHAINS) {
      end = chains(end, (Object[]) start, plan, kept, view, level);
    } else if (plan.way == WAY_LINKS) {
      end = links(end, start, plan, kept, view, level);
    } else if (plan.way == WAY_TREE) {
      end = tree(end, start, plan, kept, view, level);
    } else {
      end = openTable(end, (Object[]) start, plan, kept, view, level);
    }
    return close(at, end, view, (int) size);
  }

  @DontInline
  private static long chains(long at, Object[] table, Plan plan, int kept, int view, int level) {
    int bins = (int) Math.min(table.length, plan.words[PLACE_STEPS]);
    boolean isBackwards = plan.words[PLACE_CHOICE] != 0;
    long end = at;
    for (int bin = 0, left = kept; bin < bins && left > 0; bin++) {
      Object node = table[isBackwards ? table.length - 1 - bin : bin];
      for (; node != null && left > 0; left--) {
        if (numberOr(0, node, plan, PLACE_HASH) < 0) {
          return Snapshot.ASK;
        }
        end = entryOf(end, node, plan, view, level);
        node = referenceIfAny(node, plan, PLACE_NEXT);
      }
    }
    return end;
  }

  @DontInline
  private static long links(long at, Object first, Plan plan, int kept, int view, int level) {
    long end = at;
    Object node = first;
    for (int left = kept; node != null && left > 0; left--) {
      end = entryOf(end, node, plan, view, level);
      node = referenceIfAny(node, plan, PLACE_NEXT);
    }
    return end;
  }

  /** It goes round the tree's outline, and tells by the node that it came from where to go on. */
  @DontInline
  private static long tree(long at, Object root, Plan plan, int kept, int view, int level) {
    long end = at;
    Object node = root;
    Object last = null;
    int left = kept;
    for (long steps = plan.words[PLACE_STEPS]; node != null && left > 0 && steps > 0; steps--) {
      Object parent = referenceIfAny(node, plan, PLACE_PARENT);
      Object lower = referenceIfAny(node, plan, PLACE_LEFT);
      Object next = parent;
      if (last == parent && lower != null) {
        next = lower;
      } else if (last == parent || last == lower) {
        end = entryOf(end, node, plan, view, level);
        left--;
        Object higher = referenceIfAny(node, plan, PLACE_NEXT);
        next = higher != null ? higher : parent;
      }
      last = node;
      node = next;
    }
    return end;
  }

  @DontInline
  private static long openTable(long at, Object[] table, Plan plan, int kept, int view, int level) {
    int stride = plan.header == HEADER_ITEMS ? 1 : 2;
    int places = table.length / stride;
    int step = plan.words[PLACE_CHOICE] != 0 ? places - 1 : 1;
    long place = (plan.words[PLACE_SALT] * places) >>> Integer.SIZE;
    long end = at;
    int left = kept;
    for (long steps = Math.min(places, plan.words[PLACE_STEPS]); steps > 0 && left > 0; steps--) {
      place = (place + step) % places;
      int slot = stride * (int) place;
      if (table[slot] != null) {
        end = entry(end, table[slot], table[slot + stride - 1], view, level);
        left--;
      }
    }
    return end;
  }
}
