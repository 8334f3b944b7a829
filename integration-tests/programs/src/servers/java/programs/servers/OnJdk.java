package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

public final class OnJdk {
  static void handle(HttpExchange exchange) throws IOException {
    int id = Orders.accept(Orders.idOf(exchange.getRequestURI().getPath()));
    exchange.getRequestBody().readAllBytes();
    CompletableFuture<Void> unused =
        CompletableFuture.supplyAsync(() -> Orders.price(id))
            .thenAccept(status -> send(exchange, Orders.answer(id, status)));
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
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
