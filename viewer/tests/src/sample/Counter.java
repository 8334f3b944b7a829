package sample;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Serves three requests of its own. The last is answered with 500. */
public final class Counter {
  static int price(String path) {
    if (path.endsWith("ink")) {
      throw new IllegalStateException("no ink is left");
    }
    return path.endsWith("tea") ? 200 : 404;
  }

  static void handle(HttpExchange exchange) throws IOException {
    int status;
    try {
      status = price(exchange.getRequestURI().getPath());
    } catch (IllegalStateException e) {
      status = 500;
    }
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }

  public static void main(String[] args) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Counter::handle);
    server.start();
    for (String item : new String[] {"tea", "pen", "ink"}) {
      URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + "/items/" + item);
      System.out.println(((HttpURLConnection) uri.toURL().openConnection()).getResponseCode());
    }
    server.stop(0);
  }
}
