package programs.threads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/**
 * A million virtual threads are inside a call at once. It leaves its process's status in a file.
 */
public final class MillionThreads {
  static final CountDownLatch INSIDE = new CountDownLatch(1_000_000);
  static final CountDownLatch DONE = new CountDownLatch(1_000_000);

  public static void main(String[] args) throws IOException {
    for (int count = 0; count < 1_000_000; count++) {
      Thread.startVirtualThread(
          () -> {
            visit();
            DONE.countDown();
          });
    }
    Work.await(DONE);
    Files.write(Path.of("status"), Files.readAllLines(Path.of("/proc/self/status")));
  }

  static void visit() {
    INSIDE.countDown();
    Work.await(INSIDE);
  }
}
