package programs.throwing;

import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.atomic.AtomicReference;

/** Prints each case with the fates of the throws that it makes, in alphabetical order. */
public final class Reused {
  /** With no public constructor, a fork-join pool rethrows it rather than a copy. */
  static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;

    Full() {
      super("full");
    }
  }

  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final Full FULL = new Full();

  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final Full FROM_FACTORY = make();

  private static final ExecutorService POOL = Executors.newSingleThreadExecutor();

  interface Case {
    void run() throws Exception;
  }

  public static void main(String[] arguments) throws Exception {
    run("caseEscapes escaped", Reused::caseEscapes);
    run("caseRetries caught caught caught", Reused::caseRetries);
    run("caseLoopsInOneCall caught caught caught", Reused::caseLoopsInOneCall);
    run("caseFallsBack caught escaped", Reused::caseFallsBack);
    run("caseThrowsWhileCleaningUp caught escaped", Reused::caseThrowsWhileCleaningUp);
    run("caseRethrows escaped", Reused::caseRethrows);
    run("caseRethrowsThroughHelper escaped", Reused::caseRethrowsThroughHelper);
    run("caseRethrowsFromStore escaped", Reused::caseRethrowsFromStore);
    run("caseThrowsItsArgumentTwice caught escaped", Reused::caseThrowsItsArgumentTwice);
    run("caseUnwrapsFromFuture escaped", Reused::caseUnwrapsFromFuture);
    run("caseJoins caught", Reused::caseJoins);
    run("caseReadsTwoTasksOfThree unread wrapped wrapped", Reused::caseReadsTwoTasksOfThree);
    run("caseForgetsTask caught unread", Reused::caseForgetsTask);
    run("caseSharesOneFromAFactory caught escaped", Reused::caseSharesOneFromAFactory);
    run("caseThrowsAnew caught escaped", Reused::caseThrowsAnew);
    run("caseThrowsAnewTwice caught caught escaped", Reused::caseThrowsAnewTwice);
    run("caseRethrowsCopy escaped", Reused::caseRethrowsCopy);
    run("caseReplacesInFinally dropped escaped", Reused::caseReplacesInFinally);
    run("caseReturnsFromFinally dropped", Reused::caseReturnsFromFinally);
    run("caseReturnsAfterTask caught_unseen", Reused::caseReturnsAfterTask);
    POOL.shutdown();
  }

  private static void run(String line, Case body) throws Exception {
    boolean hasEscaped = false;
    try {
      body.run();
    } catch (Full e) {
      hasEscaped = true;
    }
    System.out.println(hasEscaped == line.contains("escaped") ? line : "wrong: " + line);
  }

  static Object take() {
    throw FULL;
  }

  static void put() {
    throw FULL;
  }

  static void raise(RuntimeException exception) {
    throw exception;
  }

  static void raiseStored(AtomicReference<Full> store) {
    throw store.get();
  }

  static void create() {
    throw new Full();
  }

  static Full make() {
    return new Full();
  }

  static void lend() {
    throw FROM_FACTORY;
  }

  static void borrow() {
    throw FROM_FACTORY;
  }

  static void ignore() {}

  static void tryToPut() {
    try {
      put();
    } catch (Full e) {
      ignore();
    }
  }

  static void caseEscapes() {
    take();
  }

  static void caseRetries() {
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        take();
      } catch (Full e) {
        ignore();
      }
    }
  }

  static void caseLoopsInOneCall() {
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        throw FULL;
      } catch (Full e) {
        ignore();
      }
    }
  }

  static void caseFallsBack() {
    try {
      take();
    } catch (Full e) {
      put();
    }
  }

  static void caseThrowsWhileCleaningUp() {
    try {
      take();
    } finally {
      tryToPut();
    }
  }

  static void caseRethrows() {
    try {
      take();
    } catch (Full e) {
      ignore();
      throw e;
    }
  }

  static void caseRethrowsThroughHelper() {
    try {
      take();
    } catch (Full e) {
      raise(e);
    }
  }

  static void caseRethrowsFromStore() {
    AtomicReference<Full> store = new AtomicReference<>();
    try {
      create();
    } catch (Full e) {
      store.set(e);
    }
    raiseStored(store);
  }

  static void caseThrowsItsArgumentTwice() {
    Full full = new Full();
    try {
      raise(full);
    } catch (Full e) {
      ignore();
    }
    raise(full);
  }

  static void caseUnwrapsFromFuture() throws InterruptedException {
    try {
      POOL.submit(Reused::take).get();
    } catch (ExecutionException e) {
      throw (Full) e.getCause();
    }
  }

  static final class Halves extends RecursiveAction {
    private static final long serialVersionUID = 1;
    private final int levels;

    Halves(int levels) {
      this.levels = levels;
    }

    @Override
    protected void compute() {
      if (levels == 0) {
        throw new Full();
      }
      new Halves(levels - 1).fork().join();
    }
  }

  static void caseJoins() {
    try {
      new ForkJoinPool(2).invoke(new Halves(3));
    } catch (Full e) {
      ignore();
    }
  }

  static void caseReadsTwoTasksOfThree() throws InterruptedException {
    Callable<Object> task = Reused::take;
    Future<?>[] futures = {POOL.submit(task), POOL.submit(task), POOL.submit(task)};
    awaitPool();
    for (int index = 0; index < 2; index++) {
      try {
        futures[index].get();
      } catch (ExecutionException e) {
        ignore();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  static void caseForgetsTask() throws InterruptedException {
    POOL.submit(Reused::take);
    awaitPool();
    tryToPut();
  }

  static void caseSharesOneFromAFactory() {
    try {
      lend();
    } catch (Full e) {
      borrow();
    }
  }

  static void caseThrowsAnew() {
    try {
      take();
    } catch (Full e) {
      ignore();
    }
    throw FULL;
  }

  static void caseThrowsAnewTwice() {
    try {
      throw FULL;
    } catch (Full e) {
      ignore();
    }
    try {
      throw FULL;
    } catch (Full e) {
      throw FULL;
    } finally {
      ignore();
    }
  }

  static void caseRethrowsCopy() {
    Full kept = null;
    try {
      take();
    } catch (Full e) {
      kept = e;
    }
    ignore();
    throw kept;
  }

  static void caseReplacesInFinally() {
    try {
      take();
    } finally {
      create();
    }
  }

  @SuppressWarnings({"finally", "Finally"})
  static void caseReturnsFromFinally() {
    try {
      take();
    } finally {
      return;
    }
  }

  /** What comes to the {@code finally} is not what the task threw. */
  @SuppressWarnings({"finally", "Finally"})
  static void caseReturnsAfterTask() {
    try {
      new FutureTask<>(Reused::take).run();
      throw new IllegalStateException();
    } finally {
      return;
    }
  }

  private static void awaitPool() throws InterruptedException {
    CountDownLatch idle = new CountDownLatch(1);
    POOL.execute(idle::countDown);
    idle.await();
  }
}
