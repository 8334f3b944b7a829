package programs.async;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** One task object waits where no single pool says which run is whose. Each way has its own. */
public final class SharedTasksElsewhere {
  private static final Runnable KEPT = () -> flush("kept");

  static final class Batch implements Executor {
    final List<Runnable> tasks = new ArrayList<>();

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
    }

    void work() {
      for (Runnable task : tasks) {
        task.run();
      }
      tasks.clear();
    }
  }

  static final class Decorator implements Executor {
    final ExecutorService pool = Executors.newSingleThreadExecutor();
    final Semaphore gate = new Semaphore(0);

    Decorator() {
      pool.execute(gate::acquireUninterruptibly);
    }

    @Override
    public void execute(Runnable task) {
      pool.execute(task);
    }

    void work() throws InterruptedException {
      gate.release();
      pool.shutdown();
      pool.awaitTermination(1, TimeUnit.HOURS);
    }
  }

  static final class Wrapping implements Executor {
    final Batch batch = new Batch();

    @Override
    public void execute(Runnable task) {
      batch.execute(() -> task.run());
    }
  }

  static final class Chooser implements Executor {
    private Runnable given = KEPT;
    private final Runnable idle = () -> {};

    @Override
    public void execute(Runnable task) {
      given = task;
    }

    void work(boolean isBusy) {
      (isBusy ? given : idle).run();
    }
  }

  static final class Promise {
    private Runnable onDone = () -> {};

    void addListener(Runnable listener, Executor executor) {
      onDone = listener;
    }

    void complete() {
      onDone.run();
    }
  }

  static void flush(String way) {}

  static void request(String name, Runnable work) {
    work.run();
  }

  static void call(Runnable task) {
    task.run();
  }

  public static void main(String[] arguments) throws InterruptedException {
    Batch batch = new Batch();
    request("gives", () -> batch.execute(KEPT));
    KEPT.run();
    Thread.currentThread().setName("worker");
    batch.work();

    Runnable passed = () -> flush("passed");
    request("gives", () -> batch.execute(passed));
    request("calls", () -> call(passed));
    batch.work();

    Runnable dropped = () -> flush("dropped");
    request("is dropped", () -> batch.execute(dropped));
    batch.tasks.clear();
    request("gives", () -> batch.execute(dropped));
    batch.work();

    Runnable decorated = () -> flush("decorated");
    Decorator decorator = new Decorator();
    request("gives", () -> decorator.execute(decorated));
    request("gives too", () -> decorator.execute(decorated));
    call(decorated);
    decorator.work();

    Runnable wrapped = () -> flush("wrapped");
    Wrapping wrapping = new Wrapping();
    request("has it wrapped", () -> wrapping.execute(wrapped));
    request("gives", () -> batch.execute(wrapped));
    wrapping.batch.work();
    batch.work();

    Runnable chosen = () -> flush("chosen");
    Chooser chooser = new Chooser();
    request("gives", () -> chooser.execute(chosen));
    chooser.work(true);

    Runnable busy = () -> flush("busy");
    Decorator open = new Decorator();
    open.gate.release();
    IntStream.range(0, 500).parallel().forEach(each -> request("gives", () -> open.execute(busy)));
    open.work();

    Runnable listener = () -> flush("listener");
    Promise later = new Promise();
    request("waits", () -> new Promise().addListener(listener, batch));
    request("is told", () -> later.addListener(listener, batch));
    later.complete();

    Runnable twice = () -> flush("two pools");
    Decorator slow = new Decorator();
    Decorator quick = new Decorator();
    request("slow", () -> slow.pool.execute(twice));
    request("quick", () -> quick.pool.execute(twice));
    quick.work();
    slow.work();
    request("gives", () -> batch.execute(twice));
    batch.work();
  }
}
