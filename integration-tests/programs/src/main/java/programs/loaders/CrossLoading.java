package programs.loaders;

import java.util.concurrent.CyclicBarrier;
import programs.ClassFiles;

/**
 * Two threads load classes that refer to each other, through two loaders that lock themselves as a
 * whole.
 */
public final class CrossLoading {
  public static final class Left {
    public static Right other(Right right) {
      return right;
    }
  }

  public static final class Right {
    public static Left other(Left left) {
      return left;
    }
  }

  static final class Half extends ClassFiles implements Runnable {
    final String own;
    final CyclicBarrier start;
    Half other;

    Half(String own, CyclicBarrier start) {
      super(null);
      this.own = own;
      this.start = start;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.equals(own) ? define(read(name)) : other.loadClass(name);
    }

    @Override
    public void run() {
      try {
        start.await();
        loaded(Class.forName(own, true, this));
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int round = 0; round < 200; round++) {
      CyclicBarrier start = new CyclicBarrier(2);
      Half left = new Half("programs.loaders.CrossLoading$Left", start);
      Half right = new Half("programs.loaders.CrossLoading$Right", start);
      left.other = right;
      right.other = left;
      Thread thread = new Thread(left);
      thread.start();
      right.run();
      thread.join();
    }
  }

  static void loaded(Object type) {}
}
