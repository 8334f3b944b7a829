package programs.async;

public class NewThreads {
  static class Overriding extends Thread {
    Overriding() {
      super("overriding");
    }

    @Override
    public void run() {
      Steps.step(2);
      startAndJoin(new Thread(() -> Steps.step(3), "grandchild"));
    }
  }

  static void startAndJoin(Thread thread) {
    thread.start();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) {
    startAndJoin(new Thread(() -> Steps.step(1), "plain"));
    startAndJoin(new Overriding());
    startAndJoin(new Thread(System::nanoTime, "makes no recorded call"));
  }
}
