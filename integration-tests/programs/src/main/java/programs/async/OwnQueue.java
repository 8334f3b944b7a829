package programs.async;

import java.util.HashSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Hands ten letters to a thread that runs already. Then it gives that a task, unrecorded. */
@SuppressWarnings("ModifiedButNotUsed")
public final class OwnQueue {
  private static final BlockingQueue<String> LETTERS = new ArrayBlockingQueue<>(3);
  private static final BlockingQueue<Runnable> TASKS = new LinkedBlockingQueue<>();

  static void post(int number) throws InterruptedException {
    LETTERS.put("letter " + number);
  }

  /**
   * Nothing shows that the first bell is gone, nor that the set is no queue. The knock that it
   * takes has waited since before.
   */
  static void ring(BlockingQueue<String> knocks) {
    knocks.add("knock");
    knocks.remove();
    BlockingQueue<String> bells = new LinkedBlockingQueue<>();
    new HashSet<String>().add("bell");
    bells.add("bell");
    bells.clear();
    bells.add("bell");
    bells.remove();
  }

  static void collect(int number) throws InterruptedException {
    LETTERS.take();
  }

  static void work() {
    try {
      for (int number = 0; number < 10; number++) {
        collect(number);
      }
      TASKS.take().run();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void begin(Thread worker) {
    worker.start();
  }

  static void sweep() {}

  public static void main(String[] args) throws InterruptedException {
    Thread worker = new Thread(OwnQueue::work, "worker");
    begin(worker);
    for (int number = 0; number < 10; number++) {
      post(number);
    }
    TASKS.add(OwnQueue::sweep);
    worker.join();
    BlockingQueue<String> knocks = new LinkedBlockingQueue<>();
    knocks.add("knock");
    ring(knocks);
  }
}
