package programs.values;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicReference;
import programs.Expect;

/**
 * Cycles, a sparse table, a subclass of a JDK collection, and collections that another thread is
 * changing.
 */
public final class Awkward {
  static final class Basket extends ArrayList<String> {}

  static volatile boolean isDone;

  public static void main(String[] args) throws InterruptedException {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    Expect.shows(cycle, "[ArrayList[ArrayList[ArrayList[ArrayList[… 1 item]]]]]");
    AtomicReference<Object> holder = new AtomicReference<>();
    holder.set(holder);
    Expect.shows(
        holder,
        "AtomicReference(AtomicReference(AtomicReference(AtomicReference(AtomicReference))))");
    Exception first = new Exception("first");
    first.initCause(new Exception("second", first));
    Expect.shows(
        first, "Exception(\"first\")*caused by Exception(\"second\")*caused by Exception…");
    Map<Integer, Integer> sparse = new HashMap<>(1 << 20);
    sparse.put(1, 1);
    sparse.put(1_000_000, 2);
    Expect.shows(sparse, "{1=1, … 2 entries}");
    Expect.shows(new Basket(), "Awkward.Basket[]");

    List<Collection<Integer>> shared =
        Arrays.asList(
            new ArrayList<>(),
            new LinkedList<>(),
            new ArrayDeque<>(),
            new HashSet<>(),
            new TreeSet<>(),
            new LinkedHashSet<>(),
            ConcurrentHashMap.newKeySet(),
            new ConcurrentSkipListSet<>(),
            new ConcurrentLinkedDeque<>());
    Thread changer =
        new Thread(
            () -> {
              for (int item = 0; !isDone; item++) {
                for (Collection<Integer> collection : shared) {
                  if (item % 200 == 0) {
                    collection.clear();
                  }
                  collection.add(item * 31 % 1000);
                }
              }
            });
    changer.start();
    for (int round = 0; round < 1000; round++) {
      shared.forEach(collection -> Expect.shows(collection, "*"));
    }
    isDone = true;
    changer.join();
  }
}
