package programs.values;

import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.ObjIntConsumer;

/** Makes ways to write before any recording, of which a probe can follow only some. */
public final class UnseenWrites {
  static final class Cell {
    static int made;

    int direct;
    int bound;
    int onlyRead;
    volatile int referred;
  }

  public static void main(String[] args) throws Throwable {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    Cell cell = new Cell();
    lookup.findSetter(InterruptedIOException.class, "bytesTransferred", int.class);
    run(
        cell,
        lookup.findSetter(Cell.class, "direct", int.class),
        lookup.findStaticSetter(Cell.class, "made", int.class),
        lookup.unreflectSetter(Cell.class.getDeclaredField("bound")).bindTo(cell),
        lookup.findGetter(Cell.class, "onlyRead", int.class),
        AtomicIntegerFieldUpdater.newUpdater(Cell.class, "referred")::set);
  }

  static void run(
      Cell cell,
      MethodHandle direct,
      MethodHandle made,
      MethodHandle bound,
      MethodHandle getter,
      ObjIntConsumer<Cell> referred)
      throws Throwable {
    direct.invokeExact(cell, 1);
    System.out.println("direct = " + cell.direct);
    made.invoke((short) 2);
    System.out.println("made = " + Cell.made);
    bound.invokeExact(3);
    getter.invoke(cell);
    referred.accept(cell, 4);
  }
}
