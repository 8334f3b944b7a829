package programs.async;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.stream.IntStream;

public class ForkJoin {
  static class Sum extends RecursiveTask<Integer> {
    private final int from;
    private final int to;

    Sum(int from, int to) {
      this.from = from;
      this.to = to;
    }

    @Override
    protected Integer compute() {
      if (to - from == 1) {
        return from;
      }
      Sum left = new Sum(from, (from + to) / 2);
      Sum right = new Sum((from + to) / 2, to);
      left.fork();
      right.fork();
      return left.join() + right.join();
    }
  }

  static int tasks() {
    return new ForkJoinPool(2).invoke(new Sum(0, 64));
  }

  static int stream() {
    return IntStream.range(0, 1000).parallel().map(Steps::step).sum();
  }

  public static void main(String[] args) {
    System.out.println(tasks() + " " + stream());
  }
}
