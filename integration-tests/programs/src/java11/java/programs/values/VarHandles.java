package programs.values;

import static programs.values.Updaters.each;
import static programs.values.Updaters.fail;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** As {@link Updaters}, through handles, whose calls convert their arguments and results. */
public final class VarHandles {
  static class Base {
    int count;
  }

  static final class Cell extends Base {
    static final VarHandle MADE = find(true, "made", long.class);
    static String owner;
    static long made;

    byte small;
    char letter;
    boolean flag;
    float ratio;
    double mean;
    long total;
    Object any;
  }

  public static void main(String[] args) {
    run(new Cell());
  }

  static void run(Cell cell) {
    VarHandle count = find(false, "count", int.class);
    each(
        () -> System.out.println("count = " + cell.count),
        () -> count.set(cell, 1),
        () -> count.setRelease(cell, (short) -2),
        () -> count.setVolatile((Object) cell, (Object) 'a'),
        () -> count.getAndAdd(cell, 3),
        () -> use((long) count.getAndAddAcquire(cell, Integer.valueOf(-200))),
        () -> use((int) count.getAndBitwiseAnd(cell, 0xff)),
        () -> count.getAndBitwiseXorRelease(cell, 0x0f),
        () -> count.getAndSet(cell, 5),
        () -> count.compareAndExchange(cell, 5, 6),
        () -> use((int) count.compareAndExchangeAcquire(cell, 6, 7)),
        () -> count.compareAndSet(cell, 7, 8));
    count.compareAndSet(cell, 0, 1);
    count.compareAndExchange(cell, 0, 1);

    VarHandle small = find(false, "small", byte.class);
    each(
        () -> System.out.println("small = " + cell.small),
        () -> small.set(cell, (byte) 127),
        () -> small.getAndAdd(cell, (byte) 2));
    find(false, "letter", char.class).getAndAdd(cell, 'x');
    System.out.println("letter = '" + cell.letter + "'");
    find(false, "flag", boolean.class).getAndBitwiseOr(cell, true);
    System.out.println("flag = " + cell.flag);
    VarHandle ratio = find(false, "ratio", float.class);
    each(
        () -> System.out.println("ratio = " + cell.ratio),
        () -> ratio.set(cell, -3),
        () -> ratio.getAndAdd(cell, 0.25f),
        () -> use((double) ratio.compareAndExchange(cell, -2.75f, 1.5f)));
    VarHandle mean = find(false, "mean", double.class);
    each(
        () -> System.out.println("mean = " + cell.mean),
        () -> mean.setOpaque(cell, 0.5f),
        () -> use((double) mean.getAndAdd(cell, 2L)));
    VarHandle total = find(false, "total", long.class);
    each(
        () -> System.out.println("total = " + cell.total),
        () -> total.set(cell, -1),
        () -> use((long) total.compareAndExchange(cell, -1L, 1L << 40)));

    VarHandle any = find(false, "any", Object.class);
    any.set(cell, 12);
    System.out.println("any = " + cell.any);
    any.compareAndExchange(cell, cell.any, "text");
    System.out.println("any = \"" + cell.any + '"');
    any.compareAndExchange(cell, new StringBuilder("text").toString(), "lost");

    each(
        () -> System.out.println("made = " + Cell.made),
        () -> Cell.MADE.set(4L),
        () -> Cell.MADE.getAndAdd(1));
    find(true, "owner", String.class).compareAndSet(null, "ada");
    System.out.println("owner = \"" + Cell.owner + '"');

    MethodHandles.arrayElementVarHandle(int[].class).getAndAdd(new int[1], 0, 1);
    fail(() -> count.set(cell, "text"));
    fail(() -> use(((String) any.getAndSet(new Base(), "lost")).length()));
    any.set(cell, null);
    fail(() -> use(((String) any.getAndSet(cell, null)).length()));
    System.out.println("any = null\nany = " + cell.any);
  }

  private static void use(double result) {
    System.out.println("# " + result);
  }

  static VarHandle find(boolean isStatic, String name, Class<?> type) {
    try {
      return isStatic
          ? MethodHandles.lookup().findStaticVarHandle(Cell.class, name, type)
          : MethodHandles.lookup().findVarHandle(Cell.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
