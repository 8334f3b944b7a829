package programs.calls;

/**
 * Services on two threads, for the options that choose what starts a recording and what is in it.
 */
public final class Starts {
  interface Service {
    int serve(int order);
  }

  static class OrderService implements Service {
    @Override
    public int serve(int order) {
      return price(order);
    }

    int price(int order) {
      return Tax.add(order * 10);
    }
  }

  static final class RushService extends OrderService {
    @Override
    public int serve(int order) {
      return super.serve(order) + 1;
    }
  }

  static final class Stranger {
    int serve(int order) {
      return 0;
    }
  }

  static final class Tax {
    static int add(int price) {
      return price + rate();
    }

    static int rate() {
      return 2;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    System.out.println(new OrderService().serve(1) + new Stranger().serve(2));
    Thread worker = new Thread(() -> System.out.println(new RushService().serve(3)), "worker-1");
    worker.start();
    worker.join();
  }
}
