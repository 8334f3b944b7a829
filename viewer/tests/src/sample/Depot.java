package sample;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Says its port and serves until stdin closes; or, given a port, sends one request there. */
public final class Depot {
  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      order(args[0]);
      return;
    }
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Depot::deliver);
    server.start();
    System.out.println(server.getAddress().getPort());
    System.in.readAllBytes();
    server.stop(0);
  }

  static int order(String port) throws IOException {
    URI depot = URI.create("http://127.0.0.1:" + port + "/");
    return ((HttpURLConnection) depot.toURL().openConnection()).getResponseCode();
  }

  static void deliver(HttpExchange exchange) throws IOException {
    System.gc();
    exchange.sendResponseHeaders(204, -1);
    exchange.close();
  }
}
