package workloads;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Shares rounds of {@link Fib} among threads. It takes the number of threads and the number of
 * rounds.
 */
public final class Threads {
  public static void main(String[] args) throws InterruptedException {
    AtomicInteger roundsLeft = new AtomicInteger(Integer.parseInt(args[1]));
    AtomicLong checksum = new AtomicLong();
    Runnable work =
        () -> {
          while (roundsLeft.getAndDecrement() > 0) {
            checksum.addAndGet(Fib.round());
          }
        };
    List<Thread> threads =
        Stream.generate(() -> new Thread(work)).limit(Integer.parseInt(args[0])).toList();
    long start = System.nanoTime();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("checksum " + checksum);
    System.err.println("all-rounds-ns " + (System.nanoTime() - start));
  }
}
