package programs.async;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** As {@code servers.HandOffs}, for the JDK's ways and for executors that a program writes. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class OwnExecutors {
  private static final int REQUESTS = 40;
  private static final Semaphore DONE = new Semaphore(0);
  private static final BlockingQueue<Runnable> SHARED = new LinkedBlockingQueue<>();

  /** Its thread starts with its first task. */
  static final class Lazy implements Executor {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private boolean isStarted;

    @Override
    public synchronized void execute(Runnable task) {
      tasks.add(task);
      if (!isStarted) {
        isStarted = true;
        startWorker(tasks);
      }
    }
  }

  /** One task of its pool runs all of its own that wait. */
  static final class InOrder implements Executor {
    private final Executor pool = Executors.newCachedThreadPool();
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean isDraining;

    @Override
    public synchronized void execute(Runnable task) {
      tasks.add(task);
      if (!isDraining) {
        isDraining = true;
        pool.execute(this::drain);
      }
    }

    private void drain() {
      for (Runnable task = next(); task != null; task = next()) {
        task.run();
      }
    }

    @SuppressWarnings("NullAway")
    private synchronized Runnable next() {
      isDraining = !tasks.isEmpty();
      return tasks.poll();
    }
  }

  /** It does not say that it is an executor, so its worker is a task of the first request's. */
  static final class Batcher {
    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final Executor pool = Executors.newSingleThreadExecutor();
    private boolean isStarted;

    synchronized void submit(Runnable task) {
      jobs.add(new Job(task, false));
      if (!isStarted) {
        isStarted = true;
        pool.execute(new BatchWorker(jobs));
      }
    }
  }

  /** The same, with a queue that does not block. One method takes a task, and another runs it. */
  static final class Mailbox {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Executor pool = Executors.newSingleThreadExecutor();
    private boolean isStarted;

    synchronized void submit(Runnable task) {
      tasks.add(task);
      if (!isStarted) {
        isStarted = true;
        pool.execute(this::serve);
      }
    }

    private void serve() {
      while (true) {
        next().run();
      }
    }

    private Runnable next() {
      Runnable task = tasks.poll();
      for (; task == null; task = tasks.poll()) {
        LockSupport.parkNanos(1_000_000);
      }
      return task;
    }
  }

  static final class Job {
    final Runnable task;

    Job(Runnable task, boolean isVoid) {
      this.task = !isVoid ? task : () -> {};
    }

    void fire() {
      task.run();
    }
  }

  static final class BatchWorker implements Runnable {
    private final BlockingQueue<Job> jobs;
    private boolean firesJobs;

    BatchWorker(BlockingQueue<Job> jobs) {
      this.jobs = jobs;
    }

    @Override
    public void run() {
      while (true) {
        List<Job> batch = new ArrayList<>();
        jobs.drainTo(batch);
        batch.forEach(this::perform);
        LockSupport.parkNanos(1_000_000);
      }
    }

    private void perform(Job job) {
      firesJobs = !firesJobs;
      if (firesJobs) {
        job.fire();
      } else {
        job.task.run();
      }
    }
  }

  static int work(int id) {
    DONE.release();
    return id;
  }

  static void request(String way, int id, IntConsumer handOff) {
    handOff.accept(id);
  }

  static void startWorker(BlockingQueue<Runnable> tasks) {
    new Thread(
            () -> {
              try {
                while (true) {
                  tasks.take().run();
                }
              } catch (InterruptedException e) {
                throw new IllegalStateException(e);
              }
            })
        .start();
  }

  static TimerTask timed(int id) {
    return new TimerTask() {
      @Override
      public void run() {
        work(id);
      }
    };
  }

  /** It is a class in JDK 21, and an interface in 25. */
  static void inScope(int id) {
    try {
      Class<?> type = Class.forName("java.util.concurrent.StructuredTaskScope");
      Object scope =
          type.isInterface()
              ? type.getMethod("open").invoke(null)
              : type.getConstructor().newInstance();
      Callable<Integer> task = () -> work(id);
      type.getMethod("fork", Callable.class).invoke(scope, task);
      type.getMethod("join").invoke(scope);
      type.getMethod("close").invoke(scope);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no scope", e);
    }
  }

  /** With an argument it also uses a preview of JDK 21 and later. */
  public static void main(String[] arguments) throws Exception {
    startWorker(SHARED);
    Executor lazy = new Lazy();
    Executor inOrder = new InOrder();
    Executor reference = SHARED::add;
    Executor lambda = task -> SHARED.add(task);
    Timer timer = new Timer();
    Map<String, IntConsumer> ways = new LinkedHashMap<>();
    ways.put("own worker", id -> lazy.execute(() -> work(id)));
    ways.put("own drainer", id -> inOrder.execute(() -> work(id)));
    ways.put("method reference", id -> reference.execute(() -> work(id)));
    ways.put("lambda", id -> lambda.execute(() -> work(id)));
    ways.put("supplyAsync", id -> CompletableFuture.supplyAsync(() -> work(id), inOrder));
    ways.put("runAsync", id -> CompletableFuture.runAsync(() -> work(id), reference));
    Batcher batcher = new Batcher();
    ways.put("own batches", id -> batcher.submit(() -> work(id)));
    Mailbox mailbox = new Mailbox();
    ways.put("own mailbox", id -> mailbox.submit(() -> work(id)));
    ways.put("Timer", id -> timer.schedule(timed(id), 5));
    if (arguments.length > 0) {
      ways.put("StructuredTaskScope", OwnExecutors::inScope);
    }
    for (Map.Entry<String, IntConsumer> way : ways.entrySet()) {
      request(way.getKey(), 0, way.getValue());
      IntStream.range(1, REQUESTS).parallel().forEach(id -> send(way, id));
      DONE.acquire(REQUESTS);
      System.out.println(way.getKey());
    }
    System.exit(0);
  }

  private static void send(Map.Entry<String, IntConsumer> way, int id) {
    if (id % 2 == 0) {
      request(way.getKey(), id, way.getValue());
    } else {
      way.getValue().accept(id);
    }
  }
}
