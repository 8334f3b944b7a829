package programs.values;

import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import programs.Expect;

/**
 * The collections and maps of JDK 8, with their views and wrappers, show what their {@code
 * toString} does.
 */
@SuppressWarnings("IdentityHashMapBoxing")
public final class CollectionValues {
  public static void main(String[] args) {
    List<Integer> items = Arrays.asList(3, 1, 2);
    collections(items);
    collections(Collections.emptyList());
    Map<Integer, Integer> entries = new LinkedHashMap<>();
    maps(entries);
    items.forEach(item -> entries.put(item, item * 10));
    maps(entries);

    for (List<Integer> list :
        Arrays.asList(
            items,
            new ArrayList<>(items),
            new LinkedList<>(items),
            new Vector<>(items),
            new CopyOnWriteArrayList<>(items),
            Collections.unmodifiableList(new ArrayList<>(items)))) {
      Expect.showsAsPrinted(list.subList(1, 3), list.subList(1, 3).subList(1, 2));
    }
    ArrayDeque<Integer> wrapped = new ArrayDeque<>(items);
    wrapped.addFirst(0);
    Map<DayOfWeek, Integer> days = new EnumMap<>(DayOfWeek.class);
    days.put(DayOfWeek.FRIDAY, null);
    Expect.showsAsPrinted(
        wrapped,
        Collections.singletonList(1),
        Collections.singleton(1),
        Collections.singletonMap(1, 2),
        Collections.emptySet(),
        Collections.emptyMap(),
        Collections.nCopies(3, 7),
        new IdentityHashMap<>(Collections.singletonMap(null, 1)));
    Expect.shows(days, "{DayOfWeek.FRIDAY=null}");
    Expect.shows(
        EnumSet.of(DayOfWeek.SUNDAY, DayOfWeek.MONDAY), "[DayOfWeek.MONDAY, DayOfWeek.SUNDAY]");
    Properties properties = new Properties();
    properties.setProperty("colour", "red");
    Expect.shows(properties, "{\"colour\"=\"red\"}");

    List<Integer> many = IntStream.range(0, 1500).boxed().collect(Collectors.toList());
    for (Collection<Integer> large :
        Arrays.asList(many, new TreeSet<>(many), new HashSet<>(many), new LinkedList<>(many))) {
      Expect.shows(large, "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … 1,500 items]");
    }
    Expect.shows(
        new ConcurrentLinkedQueue<>(many), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … at least 101 items]");
    Expect.shows(
        Collections.singletonMap("a", Arrays.asList(1, null)), "{\"a\"=Arrays.ArrayList[1, null]}");
  }

  static void collections(List<Integer> items) {
    Stack<Integer> stack = new Stack<>();
    stack.addAll(items);
    Expect.showsAsPrinted(
        items,
        stack,
        new ArrayList<>(items),
        new LinkedList<>(items),
        new Vector<>(items),
        new ArrayDeque<>(items),
        new PriorityQueue<>(items),
        new HashSet<>(items),
        new LinkedHashSet<>(items),
        new TreeSet<>(items),
        new TreeSet<>(items).descendingSet());
    Expect.showsAsPrinted(
        new CopyOnWriteArrayList<>(items),
        new CopyOnWriteArraySet<>(items),
        new ConcurrentLinkedQueue<>(items),
        new ConcurrentLinkedDeque<>(items),
        new ConcurrentSkipListSet<>(items),
        new ArrayBlockingQueue<>(5, false, items),
        new LinkedBlockingQueue<>(items),
        new LinkedBlockingDeque<>(items),
        new PriorityBlockingQueue<>(items));
    Expect.showsAsPrinted(
        Collections.unmodifiableList(items),
        Collections.unmodifiableCollection(items),
        Collections.unmodifiableSet(new HashSet<>(items)),
        Collections.unmodifiableNavigableSet(new TreeSet<>(items)),
        Collections.synchronizedList(new LinkedList<>(items)),
        Collections.synchronizedSet(new TreeSet<>(items)),
        Collections.checkedList(items, Integer.class),
        Collections.asLifoQueue(new ArrayDeque<>(items)));
  }

  static void maps(Map<Integer, Integer> entries) {
    List<Map<Integer, Integer>> maps =
        Arrays.asList(
            entries,
            new HashMap<>(entries),
            new TreeMap<>(entries),
            new TreeMap<>(entries).descendingMap(),
            new ConcurrentHashMap<>(entries),
            new ConcurrentSkipListMap<>(entries),
            new Hashtable<>(entries),
            Collections.unmodifiableMap(entries),
            Collections.synchronizedMap(entries),
            Collections.unmodifiableSortedMap(new TreeMap<>(entries)));
    for (Map<Integer, Integer> map : maps) {
      Expect.showsAsPrinted(map, map.keySet(), map.values());
      Expect.shows(map.entrySet(), map.toString());
    }
  }
}
