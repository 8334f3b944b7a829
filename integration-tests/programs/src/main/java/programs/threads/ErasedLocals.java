package programs.threads;

import java.lang.reflect.Field;

/**
 * A leak cleaner erases this thread's locals during a recording. JDK 17 and later let it do so only
 * if told to.
 */
public final class ErasedLocals {
  public static void main(String[] args) throws ReflectiveOperationException {
    clean();
    after();
  }

  static void clean() throws ReflectiveOperationException {
    Field locals = Thread.class.getDeclaredField("threadLocals");
    locals.setAccessible(true);
    locals.set(Thread.currentThread(), null);
  }

  static void after() {}
}
