package programs.async;

import java.util.concurrent.ForkJoinPool;

public class ScheduledForkJoin {
  public static void main(String[] args) throws Exception {
    Scheduled.recorded(ForkJoinPool.commonPool());
  }
}
