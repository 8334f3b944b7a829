package programs.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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

  /** It answers with the {@code traceparent} that a request of its own came with. */
  static void relay(HttpExchange exchange) {
    Orders.accept(1);
    exchange.getResponseHeaders().set("Seen", askForEcho(exchange.getLocalAddress().getPort()));
    send(exchange, 200);
  }

  static String askForEcho(int port) {
    HttpRequest echo =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/echo")).build();
    return HttpClient.newHttpClient()
        .sendAsync(echo, HttpResponse.BodyHandlers.discarding())
        .join()
        .headers()
        .firstValue("Seen")
        .orElseThrow();
  }

  static void echo(HttpExchange exchange) {
    exchange.getResponseHeaders().put("Seen", exchange.getRequestHeaders().get("traceparent"));
    send(exchange, 200);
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
    server.createContext("/relay", OnJdk::relay);
    server.createContext("/echo", OnJdk::echo);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    Orders.serveOn(server.getAddress().getPort());
  }
}
