package programs.lines;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Objects that only a local, a key or an element held are collected while their call goes on. */
public final class Released {
  public static void main(String[] args) {
    release(30);
  }

  static void release(int passes) {
    Map<Object, Object> map = new WeakHashMap<>();
    Object[] cell = new Object[1];
    WeakReference<Object> last = new WeakReference<>(null);
    for (int pass = 0; pass < passes; pass++) {
      Object held = new Object();
      last = new WeakReference<>(held);
      map.put(held, "value");
      cell[0] = map.getOrDefault("absent", held);
      cell[0] = null;
      held = null;
      if (pass % 10 == 5) {
        System.gc();
        System.out.println(last.get() == held ? "collected" : "kept");
      }
    }
    for (int pass = 0; pass < passes; pass++) {
      Object scoped = new Object();
      last = new WeakReference<>(scoped);
    }
    // These take over the slots of the loop's locals, in the frame as well.
    long reused = passes;
    System.gc();
    System.out.println(last.get() == null ? "collected" : "kept after " + reused);
  }
}
