package programs.async;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class VirtualTasks {
  static int nap(int number) {
    try {
      Thread.sleep(5);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return number;
  }

  public static void main(String[] args) throws Exception {
    Thread.ofVirtual().name("virtual").start(() -> nap(1)).join();
    try (ExecutorService each =
        Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("each-", 0).factory())) {
      System.out.println(each.submit(() -> nap(2)).get() + each.submit(() -> nap(3)).get());
    }
  }
}
