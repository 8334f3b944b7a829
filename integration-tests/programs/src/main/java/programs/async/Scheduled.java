package programs.async;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public class Scheduled {
  private static final CountDownLatch RUNS = new CountDownLatch(30);

  static void tick() {
    RUNS.countDown();
  }

  public static void recorded(ScheduledExecutorService timer) throws Exception {
    timer.schedule(() -> Steps.step(1), 5, TimeUnit.MILLISECONDS).get();
    Future<?> periodic = timer.scheduleAtFixedRate(Scheduled::tick, 0, 1, TimeUnit.MILLISECONDS);
    RUNS.await();
    periodic.cancel(false);
  }

  public static void main(String[] args) throws Exception {
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, Steps.named("timer"));
    recorded(timer);
    Steps.finish(timer);
  }
}
