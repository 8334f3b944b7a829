package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The first request starts the thread that answers them all. */
public final class OnOwnQueue {
  private static final BlockingQueue<HttpExchange> WAITING = new LinkedBlockingQueue<>();
  private static final Thread CLERK = new Thread(OnOwnQueue::answerAll);

  static void handle(HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    WAITING.add(exchange);
    if (!CLERK.isAlive()) {
      CLERK.start();
    }
  }

  static void answerAll() {
    try {
      while (true) {
        HttpExchange exchange = WAITING.take();
        OnJdk.send(exchange, Orders.price(Orders.idOf(exchange.getRequestURI().getPath())));
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", OnOwnQueue::handle);
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
