package programs.async;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Says its port, and serves until the file {@code stop} is there. */
public class PriceServer {
  static String price(String item) {
    return item + " costs 3";
  }

  static void awaitStop(int port) throws InterruptedException {
    System.out.println("port " + port + " is open");
    while (!Files.exists(Paths.get("stop"))) {
      Thread.sleep(20);
    }
  }

  static void handle(HttpExchange exchange) throws IOException {
    String sawHeader = " " + exchange.getRequestHeaders().containsKey("traceparent");
    byte[] answer =
        (price(exchange.getRequestURI().getQuery()) + sawHeader).getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(200, answer.length);
    exchange.getResponseBody().write(answer);
    exchange.close();
  }

  public static void main(String[] args) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", PriceServer::handle);
    server.start();
    awaitStop(server.getAddress().getPort());
    server.stop(0);
  }
}
