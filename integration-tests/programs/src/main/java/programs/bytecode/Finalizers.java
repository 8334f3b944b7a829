package programs.bytecode;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.Semaphore;

/** Holds up the finalizer thread, so that only objects that are not finalizable can be freed. */
@SuppressWarnings({"deprecation", "Finalize"})
public final class Finalizers {
  static final Semaphore HELD_UP = new Semaphore(0);

  static class Resource {
    @Override
    protected void finalize() {
      HELD_UP.release();
      new Semaphore(0).acquireUninterruptibly();
    }
  }

  static final class Money {
    @Override
    protected void finalize() {}
  }

  static final class Closed extends Resource {
    @Override
    protected void finalize() {}
  }

  public static void main(String[] args) throws InterruptedException {
    ReferenceQueue<Object> freed = new ReferenceQueue<>();
    Reference<?> resource = new PhantomReference<>(new Resource(), freed);
    collect();
    HELD_UP.acquire();
    Reference<?> money = new PhantomReference<>(new Money(), freed);
    Reference<?> closed = new PhantomReference<>(new Closed(), freed);
    // JDK 8 queues references in no set order, so one collection's may still be on their way.
    for (int tries = 0; tries < 50 && !(money.isEnqueued() && closed.isEnqueued()); tries++) {
      collect();
    }
    System.out.println(
        resource.isEnqueued() + " " + money.isEnqueued() + " " + closed.isEnqueued());
  }

  private static void collect() throws InterruptedException {
    ReferenceQueue<Object> freed = new ReferenceQueue<>();
    Reference<?> witness = new PhantomReference<>(new Object(), freed);
    System.gc();
    freed.remove();
    witness.clear();
  }
}
