package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

public final class OnJdk {
  static void handle(HttpExchange exchange) throws IOException {
    int id = Orders.accept(Orders.idOf(exchange.getRequestURI().getPath()));
    exchange.getRequestBody().readAllBytes();
    CompletableFuture<Void> unused =
        CompletableFuture.supplyAsync(() -> Orders.price(id))
            .thenAccept(status -> send(exchange, Orders.answer(id, status)));
  }

  /** It fails again well after its answer, and then says so. */
  static void failTwice(HttpExchange exchange) {
    send(exchange, Orders.answer(10, Orders.price(10)));
    LockSupport.parkNanos(200_000_000);
    try {
      audit();
    } catch (UnsupportedOperationException ignored) {
      System.out.println("audited");
    }
  }

  static void audit() {
    throw new UnsupportedOperationException("no audit");
  }

  static void send(HttpExchange exchange, int status) {
    try (exchange) {
      exchange.sendResponseHeaders(status, -1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 2000);
    server.createContext("/", OnJdk::handle);
    server.createContext("/twice", OnJdk::failTwice);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
